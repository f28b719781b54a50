import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellOperation } from "../../../src/integrations/snapshot/shell-operation.ts";
import { CLI, eventually, start, useAgentGate } from "../../support/agent-gate.ts";
import { commit, git, makeRepository, temporaryDirectory } from "../../support/git.ts";

const newGate = useAgentGate();

async function setUp() {
  const gate = await newGate();
  const made = makeRepository(temporaryDirectory());
  const exec = (args: string[], env = {}) =>
    start(process.execPath, [CLI, "exec", ...args], { cwd: made.repository, env: { ...gate.env, ...env } });
  /** Runs a command that needs a person, and approves it. */
  const approved = async (...words: string[]) => {
    const run = exec(["--", ...words]);
    await gate.approve((await gate.pending()).approval.id);
    return run;
  };
  const pushed = () => git(made.remote, "for-each-ref", "--format=%(objectname)");
  return { ...gate, ...made, exec, approved, pushed };
}

const PUSH = ["--", "git", "push", "origin", "main"];
const node = (script: string) => [process.execPath, "-e", script];
/** Code that shows no consequence is allowed, so this names the network. */
const askedNode = (script: string) => node(`require("node:net"); ${script}`);

test("an allowed command gets its arguments and input untouched, and nothing is added to its output", async () => {
  const { exec, decisions, repository, proxy } = await setUp();
  const echo = await exec(["echo", "a  b", "$HOME", "--wait", "*"]).ended;
  expect(echo).toEqual({ code: 0, signal: null, stdout: "a  b $HOME --wait *\n", stderr: "" });
  const cat = exec(["--", "cat"]);
  cat.child.stdin.end("é\0\r\n");
  expect((await cat.ended).stdout).toBe("é\0\r\n");
  expect((await decisions())[0]).toMatchObject({
    operation: { action: "shell.exec", params: { command: "echo 'a  b' '$HOME' --wait '*'", cwd: repository } },
    session: { agent: "exec", task: "main", closedAt: expect.any(String) },
  });
  expect(proxy.inputs("recordInvocation")[0]).toMatchObject({ result: "SUCCEEDED", evidence: { exitCode: 0 } });
});

test("passes on the exit code and standard error", async () => {
  const { approved, proxy } = await setUp();
  const { ended } = await approved(...askedNode("console.error('oh' + 'no'); process.exit(42)"));
  expect(await ended).toMatchObject({ code: 42, stdout: "", stderr: expect.stringMatching(/^ohno$/m) });
  expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "FAILED", evidence: { exitCode: 42 } }]);
});

test("passes signals on, and ends by the one that ended the command", async () => {
  const { approved, proxy } = await setUp();
  const script = `for (const name of ["SIGINT", "SIGHUP", "SIGUSR1"]) process.on(name, () => console.log(name));
    console.log("ready"); setTimeout(() => {}, 60000)`;
  const { child, output, ended } = await approved(...askedNode(script));
  await eventually(() => expect(output.stdout).toContain("ready"));
  for (const signal of ["SIGINT", "SIGHUP", "SIGUSR1"] as const) {
    child.kill(signal);
    await eventually(() => expect(output.stdout).toContain(signal));
  }
  child.kill("SIGTERM");
  expect(await ended).toMatchObject({ signal: "SIGTERM", stdout: "ready\nSIGINT\nSIGHUP\nSIGUSR1\n" });
  expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "UNKNOWN", evidence: { signal: "SIGTERM" } }]);
});

test("a push exits 75 while pending, runs once when approved, and carries the hooks' snapshot", async () => {
  const { exec, pending, approve, pushed, head, repository, env } = await setUp();
  const first = await exec(["--wait", "0", ...PUSH]).ended;
  const { approval, operation } = await pending();
  expect(first).toMatchObject({ code: 75, stdout: "", stderr: expect.stringContaining(approval.url) });
  expect(operation).toEqual(await shellOperation("git push origin main", repository, { env }));
  expect(JSON.stringify(operation.snapshot)).toContain(head);
  expect(pushed()).toBe("");
  await approve(approval.id);
  expect((await exec(["--wait", "0", ...PUSH]).ended).code).toBe(0);
  expect(pushed()).toBe(head);
  expect((await exec(["--wait", "0.1", ...PUSH]).ended).code).toBe(75);
});

test("a commit added during the wait asks again, and a rejection exits 77", async () => {
  const { exec, pending, approve, reject, pushed, repository } = await setUp();
  const { output, ended } = exec(PUSH);
  const { approval } = await pending();
  await eventually(() => expect(output.stderr).toContain(approval.url));
  commit(repository);
  await approve(approval.id);
  await reject((await pending()).approval.id, "Not \u001b[2Jthis one");
  const { code, stderr } = await ended;
  expect(code).toBe(77);
  expect(stderr).toMatch(/SNAPSHOT_CHANGED[\s\S]*this one/);
  expect(stderr).not.toContain("\u001b");
  expect(pushed()).toBe("");
});

test("a command that commits and pushes at once is told to push separately", async () => {
  const { exec, pushed } = await setUp();
  const { ended } = exec(["--", "sh", "-c", "git commit --allow-empty -m x && git push origin main"]);
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringMatching(/separate/) });
  expect(pushed()).toBe("");
});

test("a signal during the wait runs nothing and leaves the request pending", async () => {
  const { exec, pending, status, pushed } = await setUp();
  const { child, ended } = exec(PUSH);
  const { approval } = await pending();
  child.kill("SIGINT");
  expect((await ended).signal).toBe("SIGINT");
  expect([await status(approval.id), pushed()]).toEqual(["PENDING", ""]);
});

test("another account cannot spend the approval", async () => {
  const { exec, pending, approve, pushed } = await setUp();
  await exec(["--wait", "0", "--account", "acme:ana", ...PUSH]).ended;
  await approve((await pending()).approval.id);
  const { ended } = exec(["--wait", "0", "--account", "acme:ben", ...PUSH]);
  expect(await ended).toMatchObject({ code: 75, stderr: expect.stringContaining("PRINCIPAL_CHANGED") });
  expect(pushed()).toBe("");
});

test("every failure of the gate exits 69 and runs nothing", async () => {
  const { exec, proxy, repository } = await setUp();
  const touch = ["--", "touch", "ran"];
  expect((await exec(touch, { THROUGHLINE_KEY: "" }).ended).code).toBe(69);
  expect((await exec(touch, { THROUGHLINE_KEY: "wrong" }).ended).code).toBe(69);
  proxy.spoil("authorize", { status: 200, body: "ALLOW" });
  expect((await exec(touch).ended).code).toBe(69);
  expect(existsSync(join(repository, "ran"))).toBe(false);
});

test("a failed recording keeps the command's exit code", async () => {
  const { exec, proxy, repository } = await setUp();
  proxy.spoil("recordInvocation", "cut");
  const { ended } = exec(["--", "touch", "ran"]);
  expect(await ended).toMatchObject({ code: 0, stderr: expect.stringContaining("not recorded") });
  expect(readFileSync(join(repository, "ran"), "utf8")).toBe("");
});

test("a program that cannot start exits as it would in a shell", async () => {
  const { approved, env } = await setUp();
  expect((await (await approved("no-such-program")).ended).code).toBe(127);
  writeFileSync(join(env.HOME, "plain"), "");
  expect((await (await approved(join(env.HOME, "plain"))).ended).code).toBe(126);
});

test.each([[[]], [["--wait", "soon", "--", "true"]], [["--account", "ana", "--", "true"]]])(
  "%j is bad usage",
  async (args) => {
    const { exec } = await setUp();
    expect((await exec(args).ended).code).toBe(2);
  },
);
