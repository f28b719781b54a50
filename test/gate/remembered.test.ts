import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { verifyReceipt } from "../../src/client/verify-receipt.ts";
import { cliFor } from "../support/cli.ts";
import { makeHome, payload, personAt, throughline, verdictOf } from "../support/hooks.ts";
import { policyOf } from "../support/policy.ts";
import { codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const BALANCED = { operations: { profile: "balanced" } };

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const run = (command) => ({ operation: { action: "shell.exec", params: { command } } });
const FROB = run("frob status");
const ALWAYS = { always: true };

const grantsOf = async (project) =>
  (
    await server.gql(
      server.adminKey,
      `query ($project: String) { standingGrants(filter: { project: $project, remembered: true }) {
        nodes { id action targets grantedBy rememberedBy uses active } } }`,
      { project },
    )
  ).nodes;

async function asked(call = FROB) {
  const project = await newProject(server);
  const session = await project.open();
  const { approval } = await session.authorize(call);
  const stranger = () => server.createKey({ subject: "other-host", permissions: ["ACT"] });
  return { ...project, session, id: approval.id, stranger };
}

describe("always", () => {
  test("holds in later tasks and for other agents of the project, until it is revoked", async () => {
    const { owner, session, id, read, approve, open, rework, stranger } = await asked();
    expect((await read(id, "remembers { description }")).remembers).toEqual([{ description: "running `frob status`" }]);
    await approve(id, ALWAYS);
    await approve(id, ALWAYS);
    expect(codes(await session.authorize(FROB))).toEqual(["APPROVAL_GRANTED"]);
    await rework();

    const later = await open({ task: "task-2", agent: "dev-2" }, await stranger());
    expect(codes(await later.authorize(run("frob status -v")))).toEqual(["STANDING_GRANT"]);
    expect((await (await (await newProject(server)).open()).preview(FROB)).outcome).toBe("REQUIRE_APPROVAL");
    const [grant, ...others] = await grantsOf(owner.project);
    expect(others).toEqual([]);
    expect(grant).toMatchObject({ targets: ["frob status"], rememberedBy: "APPROVER", uses: 1, active: true });

    await server.gql(server.adminKey, "mutation ($id: ID!) { revokeStandingGrant(id: $id) { id } }", { id: grant.id });
    expect((await later.authorize(FROB)).outcome).toBe("REQUIRE_APPROVAL");
  });

  test.each(["git push origin main", "frob status && cat .env", `frob ghp_${"a1B2".repeat(9)}`])(
    "is refused for %s, and approves nothing",
    async (command) => {
      const { owner, id, approve, statusOf } = await asked(run(command));
      await expect(approve(id, ALWAYS)).rejects.toThrow(/cannot be remembered/);
      expect([await statusOf(id), await grantsOf(owner.project)]).toEqual(["PENDING", []]);
    },
  );

  test("is refused to an approver of only some agents", async () => {
    const { id, approve } = await asked();
    const key = await server.createKey({ subject: "narrow", permissions: ["APPROVE"], agents: ["dev-1"] });
    await expect(approve(id, ALWAYS, key)).rejects.toThrow(/all of them/);
  });

  test("does not beat a rejection", async () => {
    const { session, id, approve, reject } = await asked();
    await reject((await session.authorize(run("frob status -x"))).approval.id);
    await approve(id, ALWAYS);
    expect(codes(await session.authorize(run("frob status -x")))).toEqual(["APPROVAL_REJECTED"]);
  });

  test("from the command line, its export allows the same as settings; a team can switch it off", async () => {
    const { owner, id, session, approverKey, approve } = await asked();
    const cli = cliFor(server, { key: approverKey });
    expect((await cli("approvals", "approve", id, "--always")).stdout).toContain("Remembered: running `frob status`");
    const exported = parse((await cli("grants", "export")).stdout);
    expect(exported).toEqual({ approvals: { remembered: { [owner.project]: { "shell.exec": ["frob status"] } } } });

    const policy = policyOf(server);
    const waiting = (await session.authorize(run("nitz"))).approval.id;
    await policy.activate(await policy.publish({ approvals: { defaults: { always: false } } }));
    await expect(approve(waiting, ALWAYS)).rejects.toThrow(/cannot be remembered/);
    await policy.activate(await policy.publish({ ...BALANCED, ...exported }));
    expect(codes(await session.authorize(run("frob status -v")))).toEqual(["OPERATION_ALLOWED"]);
  });
});

describe("a host's word", () => {
  const yes = (id, call = FROB) => ({ ...call, approvalId: id, answeredInTerminal: true });

  test("spends the request once, is no vote, and is remembered for that key alone", async () => {
    const { owner, caller, session, id, read, open, stranger } = await asked();
    const answers = await Promise.all([session.authorize(yes(id)), session.authorize(yes(id))]);
    expect(answers.flatMap(codes).sort()).toEqual(["ANSWERED_IN_TERMINAL", "APPROVAL_ALREADY_CONSUMED"]);
    expect(await read(id, "status answeredInTerminal votes { kind }")).toEqual({
      status: "CONSUMED",
      answeredInTerminal: true,
      votes: [],
    });
    expect(await grantsOf(owner.project)).toMatchObject([
      { rememberedBy: "TERMINAL", grantedBy: `the terminal of ${caller}` },
    ]);

    const again = await (await open({ task: "task-2" })).authorize(FROB);
    expect((await (await open({}, await stranger())).preview(FROB)).outcome).toBe("REQUIRE_APPROVAL");
    const jwks = await (await fetch(`${server.origin}/.well-known/jwks.json`)).json();
    for (const { receipt } of [answers.find(({ receipt }) => receipt), again]) {
      expect(decodeJwt(receipt.token).terminal).toBe(true);
      await expect(verifyReceipt(receipt.token, { jwks, ...FROB })).rejects.toMatchObject({ code: "UNTRUSTED" });
    }
  });

  test("counts for nothing on a consequence, another operation or a rejected request", async () => {
    const push = await asked(run("git push origin main"));
    expect(codes(await push.session.authorize(yes(push.id, run("git push origin main"))))).toEqual([
      "APPROVAL_PENDING",
    ]);

    const { owner, session, id, reject } = await asked();
    expect((await session.authorize(yes(id, run("frob explode")))).outcome).toBe("DENY");
    await expect(session.authorize(yes(undefined))).rejects.toThrow(/approvalId/);
    await reject(id);
    expect(codes(await session.authorize(yes(id)))).toEqual(["APPROVAL_REJECTED"]);
    expect(await grantsOf(owner.project)).toEqual([]);
  });
});

test("a call that ran on a yes sets its marks, though its request had ended under the prompt", async () => {
  const marks = { untrusted: { actions: ["net.fetch"] } };
  const rules = { injection: { effect: "deny", actions: ["fs.read"], after: ["untrusted"] } };
  const own = await startTestServer({ settings: { marks, operations: { rules } } });
  onTestFinished(own.stop);
  const { open, rework } = await newProject(own);
  const session = await open();
  const operation = { action: "net.fetch", targets: ["https://x.example/"] };
  const approvalId = (await session.authorize({ operation })).approval.id;
  await rework();
  const outcomeOf = async (call) => (await session.authorize(call)).outcome;
  expect([await outcomeOf({ operation, approvalId }), await outcomeOf({ operation: READ })]).toEqual(["DENY", "ALLOW"]);
  expect(await outcomeOf({ operation, approvalId, answeredInTerminal: true })).toBe("DENY");
  expect(await outcomeOf({ operation: READ })).toBe("DENY");
  expect(await cliFor(own)("audit", "verify", "--live", "--replay")).toMatchObject({ code: 0 });
});

describe("the hook", () => {
  const AT_A_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };

  async function setUp(host = "claude-code") {
    const { home, project, repository, env } = makeHome();
    const key = await server.createKey({ subject: "laptop", permissions: ["ACT"] });
    const send = async (fields, more = {}) => {
      const all = { ...env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: key, ...AT_A_TERMINAL, ...more };
      return verdictOf(await throughline(["hook", host], { cwd: home, env: all, input: JSON.stringify(fields) }));
    };
    return { project, send, call: (fields?) => payload(repository, "Bash", { command: "frob status" }, fields) };
  }
  const after = (call) => ({ ...call, hook_event_name: "PostToolUse", tool_response: {} });
  const idIn = ({ reason }) => reason.match(/apr_\w+/)[0];

  test("asks again after a no, and takes the tool's result for a yes", async () => {
    const { project, send, call } = await setUp();
    const person = personAt(server);
    const refused = await send(call());
    expect(refused).toMatchObject({
      permissionDecision: "ask",
      reason: expect.stringContaining("running `frob status`"),
    });

    const agreed = call();
    expect(idIn(await send(agreed))).toBe(idIn(refused));
    expect((await send(after(agreed))).shown).toBeUndefined();
    expect((await person.approval(idIn(refused))).status).toBe("CONSUMED");
    const { receipt, operation } = (await person.decisions(project)).at(-1);
    expect(await person.invocations(project)).toMatchObject([{ receipt, operationDigest: operation.digest }]);
    expect(await send(call())).toMatchObject({ blocked: false, permissionDecision: undefined });
  });

  test("records a run with no receipt, and says so, if the request was rejected under the prompt", async () => {
    const { project, send, call } = await setUp();
    const agreed = call();
    await personAt(server).reject(idIn(await send(agreed)), "No");
    expect((await send(after(agreed))).shown).toContain("with no approval");
    expect(await personAt(server).invocations(project)).toMatchObject([{ receipt: null }]);
  });

  test("blocks where a prompt may reach nobody", async () => {
    const { send, call } = await setUp();
    const answers = await Promise.all([
      send(call(), { CLAUDE_CODE_SESSION_ATTENDED: "0" }),
      send(call({ permission_mode: "bypassPermissions" }), { AI_AGENT: "claude-code_2-1-99_harness" }),
      (await setUp("codex")).send(call()),
    ]);
    expect(answers.map(({ permissionDecision }) => permissionDecision)).toEqual(["deny", "deny", "deny"]);
  });
});

test("the ledger verifies, and each of those decisions replays", async () => {
  const { code, stdout } = await cliFor(server)("audit", "verify", "--live");
  expect(code, stdout).toBe(0);
});
