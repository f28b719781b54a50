// Compiling the bundle would take longer than running it, so V8's compiled code is kept between calls.
// It is kept with the hooks' keys, which no agent may touch. Whatever is wrong with it, the source is compiled instead.
import { createHash } from "node:crypto";
import { closeSync, fstatSync, openSync, readFileSync, statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { Script } from "node:vm";
import { hooksDirectory, nameFor, replaceFile } from "./local-files.ts";

/** V8 compiles a function when it is first called, so each of a file's first uses adds what it ran. */
const MAX_REWRITES = 12;

/** A cache file is a digest, a byte that counts its rewrites, and the code. */
const DIGEST_BYTES = 32;

const modules = new Map<string, { exports: unknown }>();

export function loadHook(): typeof import("./run-hook.ts") {
  return load("./run-hook.js") as ReturnType<typeof loadHook>;
}

/** Stands in for `require` in the bundle. This file runs only from there, as CommonJS. */
function load(id: string): unknown {
  if (!id.startsWith("./")) return require(id);
  const known = modules.get(id);
  if (known !== undefined) return known.exports;
  const [module, file] = [{ exports: {} }, join(__dirname, id)];
  modules.set(id, module);
  compile(file).runInThisContext()(module.exports, load, module, file);
  return module.exports;
}

function compile(filename: string): Script {
  const source = readFileSync(filename);
  const text = `(function (exports, require, module, __filename) {${source}\n})`;
  // V8 takes only code that was compiled under the same options.
  const name = nameFor(filename, process.execPath, process.env.NODE_OPTIONS);
  const cacheFile = join(hooksDirectory(process.env), "compiled", name);
  // Whatever runs as this user can write the cache. That gives it nothing new only if it could edit the bundle too.
  if (!isAbsolute(cacheFile) || statSync(filename).uid !== process.getuid?.()) return new Script(text, { filename });
  // V8 checks only the source's length, and would run damaged code.
  const digestWith = (body: Buffer): Buffer =>
    createHash("sha256").update(`${process.version} ${process.arch}`).update(source).update(body).digest();

  const kept = readOwn(cacheFile);
  const body = kept?.subarray(DIGEST_BYTES);
  const isSound = body !== undefined && kept?.subarray(0, DIGEST_BYTES).equals(digestWith(body));
  const script = new Script(text, { filename, ...(isSound && { cachedData: body.subarray(1) }) });
  const rewrites = isSound && !script.cachedDataRejected ? (body[0] ?? 0) : 0;
  // Nobody waits for a hook that was handed a result, and its code would only be more for the others to load.
  if (rewrites < MAX_REWRITES && !process.argv.includes("--result")) {
    process.once("exit", () => {
      try {
        const next = Buffer.concat([Buffer.of(rewrites + 1), script.createCachedData()]);
        replaceFile(cacheFile, Buffer.concat([digestWith(next), next]));
      } catch {
        // A home that cannot be written costs only time.
      }
    });
  }
  return script;
}

/** Under sudo, the home may be another user's. */
function readOwn(file: string): Buffer | undefined {
  try {
    const descriptor = openSync(file, "r");
    try {
      const { uid, mode } = fstatSync(descriptor);
      return uid === process.getuid?.() && (mode & 0o022) === 0 ? readFileSync(descriptor) : undefined;
    } finally {
      closeSync(descriptor);
    }
  } catch {
    return undefined;
  }
}
