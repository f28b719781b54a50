// Whatever stops the start says so in one line, before any database is made.
import { once } from "node:events";
import { appendFileSync, cpSync, existsSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { builtInModule } from "../../src/policy/runtime/built-in.ts";
import { readConfig } from "../../src/server/config.ts";
import { cliFor } from "../support/cli.ts";
import { temporaryDirectory } from "../support/git.ts";
import { start } from "../support/hooks.ts";

function configFile(text) {
  const path = join(temporaryDirectory(), "config.yaml");
  writeFileSync(path, text);
  return { THROUGHLINE_CONFIG: path };
}

function expectOneLine({ code, stdout, stderr }, message) {
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/^throughline: .*\n$/);
  expect(stderr).toMatch(message);
}

async function expectNoStart(env, message) {
  const cli = cliFor(undefined, { env: { PORT: "0", ...env } });
  expectOneLine(await cli("serve"), message);
  expect(existsSync(join(cli.home, "data"))).toBe(false);
}

test.each([
  ["a port out of range", () => ({ PORT: "70000" }), /PORT: must be a number/],
  ["an unknown engine", () => ({ THROUGHLINE_ENGINE: "sqlite" }), /THROUGHLINE_ENGINE.*pglite/],
  ["a missing file", () => ({ THROUGHLINE_CONFIG: join(temporaryDirectory(), "no.yaml") }), /Cannot read .*no\.yaml/],
  ["broken YAML", () => configFile("limits: [1"), /config\.yaml:1: /],
  ["a repeated key", () => configFile("receiptSeconds: 1\nreceiptSeconds: 2"), /config\.yaml:2: .*unique/],
  ["UTF-16", () => configFile(Buffer.from("\ufeffreceiptSeconds: 1", "utf16le")), /Save it as UTF-8/],
  ["a limit of zero", () => configFile("limits: { pageRows: 0 }"), /limits\.pageRows/],
  [
    "a misspelt term",
    () => configFile("policySettings: { approvals: { terms: { live: { aprovers: 2 } } } }"),
    /there is no setting approvals\.terms\.live\.aprovers/,
  ],
])("%s is named", (_, env, message) => {
  expect(() => readConfig(env())).toThrow(message);
});

test("a file with a byte-order mark and Windows line ends is read as a clean one", () => {
  expect(readConfig(configFile("\ufefflimits:\r\n  pageRows: 7\r\n")).limits.pageRows).toBe(7);
});

test("a bad setting stops the start", async () => {
  await expectNoStart(configFile("limmits: {}"), /there is no setting limmits/);
});

test("so does a taken port", async () => {
  const holder = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void holder.close());
  await once(holder, "listening");
  const { port } = holder.address();
  await expectNoStart({ PORT: String(port) }, new RegExp(`Port ${port} .* already in use`));
});

test("so does a .rego file that was edited and not compiled", async () => {
  const copy = temporaryDirectory();
  for (const name of ["dist", "policies", "package.json"])
    cpSync(packagePath(name), join(copy, name), { recursive: true });
  symlinkSync(packagePath("node_modules"), join(copy, "node_modules"));
  appendFileSync(join(copy, "policies/authorize/authorize.rego"), "# An edit.\n");
  const env = { PORT: "0", HOME: copy, THROUGHLINE_DATA_DIR: join(copy, "data") };
  const ended = await start([process.execPath, "dist/src/cli/main.js", "serve"], { cwd: copy, env });
  expectOneLine(ended, /authorize\.rego has changed since the policy was compiled.*policy:build/);
});

test("a .rego file that was added is noticed too", () => {
  const copy = temporaryDirectory();
  cpSync(packagePath("policies"), copy, { recursive: true });
  expect(builtInModule(copy).subarray(1, 4).toString()).toBe("asm");
  writeFileSync(join(copy, "operations/rules/new.rego"), "package throughline.operations.rules.new\n");
  expect(() => builtInModule(copy)).toThrow(/new\.rego has changed/);
});
