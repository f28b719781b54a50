import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { request } from "../../../src/client/transport.ts";
import { commit, git, makeRepository } from "../../support/git.ts";
import { makeHome, payload, personAt, throughline, verdictOf } from "../../support/hooks.ts";
import { ALICE, BOB, logInToClaude, logInToCodex } from "../../support/host-accounts.ts";
import { startTestServer } from "../../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
let person: ReturnType<typeof personAt>;
let key: string;
beforeAll(async () => {
  server = await startTestServer();
  person = personAt(server);
  key = await server.createKey({ subject: "laptop", permissions: ["ACT"], attests: ["anthropic", "openai"] });
});
afterAll(() => server.stop());

const PUSH = "git push origin main";

function setUp(host = "claude-code") {
  const made = makeHome();
  const { home, project, repository, env } = made;
  Object.assign(env, { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: key });
  const logIn = (login) => (host === "codex" ? logInToCodex : logInToClaude)(home, login);
  logIn(ALICE);
  const send = (fields: object, ...args: string[]) =>
    throughline(["hook", host, ...args], { cwd: home, env, input: JSON.stringify(fields) });
  const shell = async (command: string, fields = {}) =>
    verdictOf(await send(payload(repository, "Bash", { command, description: `Try ${Math.random()}` }, fields)));
  const startSession = (source: string, fields = {}) =>
    send({ hook_event_name: "SessionStart", session_id: "conversation-1", cwd: repository, source, ...fields });
  return { ...made, logIn, send, shell, startSession, decisions: () => person.decisions(project) };
}

describe.each(["claude-code", "codex"])("%s", (host) => {
  test("ordinary work passes in silence, owned by the repository and attested", async () => {
    const { project, repository, send, decisions } = setUp(host);
    const call = payload(join(repository, "src"), "Bash", { command: "git status" });
    expect(await send(call)).toEqual({ code: 0, stdout: "", stderr: "" });
    expect((await decisions())[0].session).toMatchObject({
      project,
      agent: host,
      task: "main",
      thread: repository,
      conversation: "conversation-1",
      contract: { workspace: repository },
      principal: { account: { id: ALICE.user, organization: ALICE.organization, assurance: "ATTESTED" } },
    });
  });

  test("an approval outlives /clear, a cd and a new description, and is spent once", async () => {
    const { repository, shell, startSession } = setUp(host);
    const asked = await shell(PUSH);
    const { url, justification } = await person.approval(asked.approvalId);
    expect(asked).toMatchObject({ blocked: true, shown: expect.stringContaining(url) });
    expect(justification).toMatch(/^Try /);
    await person.approve(asked.approvalId);

    await startSession("clear", { session_id: "conversation-2" });
    const allowed = await shell(PUSH, { session_id: "conversation-2", cwd: join(repository, "src") });
    expect(allowed).toMatchObject({ blocked: false, permissionDecision: host === "codex" ? undefined : "allow" });
    expect(await shell(PUSH)).toMatchObject({ blocked: true, reason: expect.stringContaining("ALREADY_CONSUMED") });
  });

  test("a change of account is noticed on the very next call, and leaves the approval unspent", async () => {
    const { logIn, shell } = setUp(host);
    await person.approve((await shell(PUSH)).approvalId);
    logIn(BOB);
    expect(await shell(PUSH)).toMatchObject({ blocked: true, reason: expect.stringContaining("PRINCIPAL_CHANGED") });
    logIn(ALICE);
    expect(await shell(PUSH)).toMatchObject({ blocked: false });
  });

  test("a call in another repository does not make that the workspace", async () => {
    const { home, repository, shell, startSession, decisions } = setUp(host);
    const other = makeRepository(home, "other").repository;
    await startSession("startup");
    await startSession("compact", { cwd: other });
    expect(await shell("touch a", { cwd: other })).toMatchObject({ blocked: true });
    expect((await decisions())[0].session.contract.workspace).toBe(repository);
  });
});

test("without SessionStart, each host's own word says where the agent started", async () => {
  const [claude, codex] = [setUp("claude-code"), setUp("codex")];
  claude.env.CLAUDE_PROJECT_DIR = claude.repository;
  await claude.shell("ls", { cwd: claude.home });
  const transcript = join(codex.home, "rollout.jsonl");
  writeFileSync(transcript, `${JSON.stringify({ type: "session_meta", payload: { cwd: codex.repository } })}\n{}\n`);
  await codex.shell("ls", { cwd: codex.home, transcript_path: transcript });
  for (const { repository, decisions } of [claude, codex])
    expect((await decisions())[0].session.thread).toBe(repository);
});

test("a rejection holds after a fork or a cd, and for a sub-agent", async () => {
  const { repository, shell } = setUp();
  await person.reject((await shell(PUSH)).approvalId, "Not on a Friday");
  for (const fields of [
    { session_id: "fork" },
    { cwd: join(repository, "src") },
    { agent_id: "a", agent_type: "Plan" },
  ]) {
    const verdict = await shell(PUSH, fields);
    expect(verdict).toMatchObject({ blocked: true, approvalId: undefined });
    expect(verdict.reason).toMatch(fields.agent_id ? /PARENT_DENIED|APPROVAL_REJECTED/ : /Not on a Friday/);
  }
});

test("a commit or a new remote address after approval asks again", async () => {
  const { repository, shell } = setUp();
  let asked = await shell(PUSH);
  for (const change of [() => commit(repository), () => git(repository, "remote", "set-url", "origin", "/other.git")]) {
    await person.approve(asked.approvalId);
    change();
    asked = await shell(PUSH);
    expect(asked).toMatchObject({ blocked: true, reason: expect.stringContaining("SNAPSHOT_CHANGED") });
  }
});

test("a command that commits and pushes is told to push separately", async () => {
  const verdict = await setUp().shell("git commit -am x && git push");
  expect(verdict).toMatchObject({ blocked: true, reason: expect.stringContaining("push separately") });
});

test("the agent cannot read the hooks' keys or rewrite their settings", async () => {
  const { home, repository, send } = setUp();
  for (const [tool, path] of [
    ["Read", join(home, ".throughline/hooks/codex.json")],
    ["Write", join(home, ".claude/settings.json")],
    ["Write", join(repository, ".claude/settings.local.json")],
    ["Write", join(home, ".codex/hooks.json")],
  ]) {
    const verdict = verdictOf(await send(payload(repository, tool, { file_path: path, content: "{}" })));
    expect(verdict, path).toMatchObject({ blocked: true, approvalId: undefined });
  }
});

describe("a wait in the hook", () => {
  async function waiting() {
    const made = setUp();
    const { approvalId } = await made.shell(PUSH);
    const running = made.send(payload(made.repository, "Bash", { command: PUSH }), "--wait", "50");
    await once(running.child.stderr, "data");
    return { ...made, approvalId, verdict: running.then(verdictOf) };
  }

  test("ends with the approval", async () => {
    const { approvalId, verdict } = await waiting();
    await person.approve(approvalId);
    expect(await verdict).toMatchObject({ blocked: false });
  });

  test("takes the snapshot again", async () => {
    const { repository, approvalId, verdict } = await waiting();
    commit(repository);
    await person.approve(approvalId);
    expect(await verdict).toMatchObject({ blocked: true, reason: expect.stringContaining("SNAPSHOT_CHANGED") });
  });

  test("leaves the request pending when it runs out", async () => {
    const { env, shell } = setUp();
    env.THROUGHLINE_WAIT = "0.2";
    const { blocked, reason, approvalId } = await shell(PUSH);
    expect([blocked, (await person.approval(approvalId)).status]).toEqual([true, "PENDING"]);
    expect(reason).toContain("Nobody has refused it");
  });
});

test("throughline wait tells how the request stands, and the policy lets the model run it", async () => {
  const { home, env, shell } = setUp();
  const wait = (id: string, seconds = "50") => throughline(["wait", id, "--timeout", seconds], { cwd: home, env });
  const [approved, rejected] = [(await shell(PUSH)).approvalId, (await shell(`${PUSH}:other`)).approvalId];
  expect(await shell(`throughline wait ${approved}`)).toMatchObject({ blocked: false });
  expect((await wait(approved, "0.1")).code).toBe(75);

  const running = wait(approved);
  await once(running.child.stdout, "readable");
  await Promise.all([person.approve(approved), person.reject(rejected, "No")]);
  const endings = await Promise.all([running, wait(rejected), wait("no-such-request")]);
  expect(endings.map(({ code }) => code)).toEqual([0, 77, 4]);
});

test("sub-agents get a child session each, and cannot spend their parent's approval", async () => {
  const { shell, decisions } = setUp();
  await person.approve((await shell(PUSH)).approvalId);
  for (const agent_id of ["one", "two"]) {
    expect(await shell(PUSH, { agent_id, agent_type: "Explore" })).toMatchObject({ blocked: true });
  }
  const [parent, one, two] = (await decisions()).map(({ session }) => session);
  for (const child of [one, two]) expect(child).toMatchObject({ role: "subagent:Explore", parent: { id: parent.id } });
  expect(one.id).not.toBe(two.id);
});

test("a sub-agent neither spends nor replaces the approval of a sibling of its type", async () => {
  const { shell } = setUp();
  const [one, two] = ["one", "two"].map((agent_id) => ({ agent_id, agent_type: "Explore" }));
  await person.approve((await shell(PUSH, one)).approvalId);
  expect(await shell(PUSH, two)).toMatchObject({ blocked: true });
  expect(await shell(PUSH, one)).toMatchObject({ blocked: false });
});

test("calls share a session, also side by side, until a resume or its closing", async () => {
  const { shell, startSession, decisions } = setUp();
  const sessions = async () => (await decisions()).filter(({ receipt }) => receipt).map(({ session }) => session);
  await Promise.all([shell("ls"), shell("pwd"), shell("git diff")]);
  await startSession("resume");
  await shell("ls");
  const [first, second, third, resumed] = await sessions();
  expect([second.id, third.id, resumed.resumes.id]).toEqual([first.id, first.id, first.id]);

  await request({ url: server.url, key }, "mutation($id: ID!) { closeSession(id: $id) { id } }", { id: resumed.id });
  expect(await shell("ls")).toMatchObject({ blocked: false });
  expect((await sessions()).at(-1).resumes.id).toBe(resumed.id);
});

describe("results", () => {
  test.each([
    ["claude-code", { hook_event_name: "PostToolUse", tool_response: { stdout: "private output" } }, "SUCCEEDED"],
    ["claude-code", { hook_event_name: "PostToolUseFailure", error: "Exit code 1" }, "FAILED"],
    ["codex", { hook_event_name: "PostToolUse", tool_response: "private output" }, "UNKNOWN"],
  ])("%s's %j is recorded with its receipt, though the branch has changed", async (host, after, result) => {
    const { project, repository, send, decisions } = setUp(host);
    const call = payload(join(repository, "src"), "Bash", { command: PUSH });
    await person.approve(verdictOf(await send(call)).approvalId);
    await send(call);
    git(repository, "switch", "--create", "next");
    expect(await send({ ...call, ...after, cwd: repository })).toEqual({ code: 0, stdout: "", stderr: "" });

    const { receipt, session, operation } = (await decisions()).at(-1);
    const records = await person.invocations(project);
    expect(records).toMatchObject([
      { binding: "VERIFIED", result, receipt, session: { id: session.id }, operationDigest: operation.digest },
    ]);
    expect(JSON.stringify(records)).not.toContain("private output");
  });

  test("a call that was rewritten or never asked does not pass for the allowed one", async () => {
    const { project, repository, send, decisions } = setUp();
    const call = payload(repository, "Bash", { command: "ls" });
    await send(call);
    const after = { ...call, hook_event_name: "PostToolUse", tool_response: {} };
    await send({ ...after, tool_input: { command: "rm a" } });
    await send({ ...after, tool_use_id: "never-asked" });

    const [rewritten, unasked] = await person.invocations(project);
    expect(rewritten.operationDigest).not.toBe((await decisions())[0].operation.digest);
    expect(unasked).toMatchObject({ binding: "VERIFIED", receipt: null });
  });
});

test("a key that may not attest works, and still does not carry an approval to another account", async () => {
  const { env, logIn, shell } = setUp();
  env.THROUGHLINE_KEY = await server.createKey({ subject: "plain", permissions: ["ACT"] });
  expect(await shell("ls")).toMatchObject({ blocked: false });
  await person.approve((await shell(PUSH)).approvalId);
  logIn(BOB);
  expect(await shell(PUSH)).toMatchObject({ blocked: true, reason: expect.stringContaining("HOST_CHANGED") });
});

test("works where no state can be kept", async () => {
  const { home, shell } = setUp();
  writeFileSync(join(home, ".throughline"), "a file in the way");
  await person.approve((await shell(PUSH)).approvalId);
  expect(await shell(PUSH)).toMatchObject({ blocked: false });
});

test("a key that the server refuses blocks", async () => {
  const { env, shell } = setUp();
  for (const refused of ["made-up", server.adminKey]) {
    env.THROUGHLINE_KEY = refused;
    expect(await shell("ls")).toMatchObject({ blocked: true, reason: expect.stringContaining("throughline doctor") });
  }
});
