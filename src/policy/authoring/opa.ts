// Runs the Rego compiler. Only building needs it: the server and every other command run without.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { messageOf, SetupError } from "../../model/errors.ts";
import { packagePath } from "../../model/package-root.ts";
import { ENTRY_POINTS } from "../runtime/entry-points.ts";
import type { Files } from "../runtime/revisions.ts";

export type Opa = { path: string; version: string };

export type Output = { ok: boolean; stdout: string; stderr: string };

export const CAPABILITIES_FILE: string = packagePath("policies/capabilities.json");

/** The first with string interpolation, which the built-in rules use. */
const OLDEST_MINOR = 12;
const TIMEOUT_MS = 120_000;
const HOW_TO_GET =
  "Install it with `brew install opa` or from https://www.openpolicyagent.org/docs#running-opa, " +
  "then put it on the PATH or set OPA_BIN to its path.";

const run = promisify(execFile);

export async function findOpa(env: NodeJS.ProcessEnv = process.env): Promise<Opa> {
  const named = env.OPA_BIN?.trim();
  // It runs in another directory, where a relative path would name something else.
  const path = named && /[/\\]/.test(named) ? resolve(named) : named || "opa";
  const { stdout } = await run(path, ["version"], { env, timeout: TIMEOUT_MS }).catch((error: unknown) => {
    const problem = named ? `OPA_BIN is ${named}, which cannot be run` : "opa is not on the PATH";
    throw new SetupError(`Compiling Rego takes the program opa, and ${problem}. ${HOW_TO_GET}`, { cause: error });
  });
  const [, version, major, minor] = /^Version: ((\d+)\.(\d+)\S*)/m.exec(stdout) ?? [];
  if (version === undefined || Number(major) * 1000 + Number(minor) < 1000 + OLDEST_MINOR) {
    throw new SetupError(
      `${path} is ${version ? `opa ${version}` : "not opa"}, and opa 1.${OLDEST_MINOR} or later is needed. ${HOW_TO_GET}`,
    );
  }
  return { path, version };
}

export async function runOpa({ path }: Opa, directory: string, args: string[]): Promise<Output> {
  try {
    return { ok: true, ...(await run(path, args, { cwd: directory, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 })) };
  } catch (error) {
    const { code, killed, stdout = "", stderr = "" } = error as { code?: unknown; killed?: boolean } & Partial<Output>;
    if (typeof code === "number") return { ok: false, stdout, stderr };
    throw new SetupError(
      `opa ${args[0]} ${killed ? `took over ${TIMEOUT_MS / 1000} seconds` : `failed: ${messageOf(error)}`}.`,
    );
  }
}

/** Gives `use` a directory that holds these files and no others. Their paths must have been checked. */
export async function withFiles<Result>(files: Files, use: (directory: string) => Promise<Result>): Promise<Result> {
  const directory = mkdtempSync(join(tmpdir(), "throughline-policy-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(directory, path)), { recursive: true });
      writeFileSync(join(directory, path), text);
    }
    return await use(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

/** The same files and version of opa give the same bytes, which is how a server verifies an upload's sources. */
export function compile(opa: Opa, files: Files): Promise<Buffer> {
  return withFiles(files, async (directory) => {
    const entryPoints = Object.values(ENTRY_POINTS).flatMap((entryPoint) => ["-e", entryPoint]);
    const options = ["-t", "wasm", "-o", "bundle.tar.gz", "--capabilities", CAPABILITIES_FILE, ...entryPoints];
    const { ok, stdout, stderr } = await runOpa(opa, directory, ["build", ...options, ...Object.keys(files).sort()]);
    if (!ok) throw new SetupError(`opa build failed: ${`${stdout} ${stderr}`.replace(/\s+/g, " ").trim()}`);
    const extraction = { cwd: directory, encoding: "buffer", maxBuffer: 2 ** 26 } as const;
    return (await run("tar", ["-xzOPf", "bundle.tar.gz", "/policy.wasm"], extraction)).stdout;
  });
}
