// What a person says reaches the agent, and what the agent then asks for is shown beside it.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cliFor } from "../support/cli.ts";
import { ACCOUNT_A, ACCOUNT_B, codes, newProject, PUSH } from "../support/project.ts";
import { startTestServer, storedText } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const shell = (command) => ({ action: "shell.exec", params: { command } });
const told = ({ reasons }) => reasons.map(({ message }) => message).join("\n");
const saying = (decision) => [...told(decision).matchAll(/saying "([^"]*)"/g)].map(([, words]) => words);
const revokeGrant = (id, comment) =>
  admin(`mutation { revokeStandingGrant(id: "${id}", comment: "${comment}") { id } }`);

async function setUp(input?) {
  const project = await newProject(server);
  const session = await project.open(input);
  const ask = async (operation = PUSH as object, from = session) => (await from.authorize({ operation })).approval.id;
  const rework = (reason) =>
    admin(`mutation { reworkTask(project: "${project.owner.project}", task: "task-1", reason: "${reason}") { id } }`);
  const corrected = async (id) => (await project.read(id, "corrects { request { id } }")).corrects?.request.id ?? null;
  return { ...project, session, ask, rework, corrected };
}

describe("the agent is told", () => {
  test.for([
    ["revoke", "APPROVAL_REVOKED"],
    ["rework", "APPROVAL_STALE"],
  ])("the words of a %s, whether or not it names the approval", async ([verb, code]) => {
    const { session, ask, approve, revoke, rework } = await setUp();
    const id = await ask();
    await approve(id, { comment: "fine" });
    await (verb === "revoke" ? revoke(id, "tests first") : rework("tests first"));
    await ask({ action: "deploy.run" });
    const named = await session.authorize({ approvalId: id });
    const [next, repeated] = [await session.authorize(), await session.authorize()];
    expect([named, next, repeated].map(codes)).toEqual([[code], [code], ["APPROVAL_PENDING"]]);
    expect([named, next, repeated].map(saying)).toEqual(Array(3).fill(["tests first"]));
  });

  test("what was said since it last asked, with its next request and not the one after", async () => {
    const { session, ask, reject, rework } = await setUp();
    const id = await ask();
    await reject(id, "not that branch");
    expect(saying(await session.authorize())).toEqual(["not that branch"]);
    await rework("start over");
    const next = await session.authorize({ operation: { ...PUSH, targets: ["origin/fix"] } });
    expect(told(next)).toContain(
      `Earlier, a person rejected ${id}, saying "not that branch". Earlier, a person sent back the task, saying "start over".`,
    );
    expect(saying(await session.authorize({ operation: { action: "deploy.run" } }))).toEqual([]);
  });

  test("an approver's comment, with the ALLOW", async () => {
    const { session, ask, approve } = await setUp();
    await approve(await ask(), { comment: "then tag it" });
    const allowed = await session.authorize();
    expect([allowed.outcome, saying(allowed)]).toEqual(["ALLOW", ["then tag it"]]);
  });

  test("why a standing grant or a remembered kind has gone, where it would have counted", async () => {
    const { session, ask, approve, owner } = await setUp();
    const { id } = await admin(`mutation { createStandingGrant(input:
      { sessionId: "${session.id}", action: "git.push", targets: ["**"], validForSeconds: 600 }) { id } }`);
    await approve(await ask(shell("frobnicate")), { always: true });
    const { nodes } = await admin(
      `{ standingGrants(filter: { project: "${owner.project}", remembered: true }) { nodes { id } } }`,
    );
    await revokeGrant(id, "too many pushes");
    await revokeGrant(nodes[0].id, "it writes to production");
    const heard = async (command) => saying(await session.authorize({ operation: shell(command) }));
    expect(await heard("twiddle")).toEqual([]);
    expect(await heard("git push origin main")).toEqual(["too many pushes"]);
    expect(await heard("frobnicate -v")).toEqual(["it writes to production"]);
  });

  test("nothing that was said to another caller, though it takes the same owner", async () => {
    const { session, open, ask, revoke, rework } = await setUp();
    const id = await ask();
    await revoke(id, "for the first caller");
    const grant = await admin(`mutation { createStandingGrant(input:
      { sessionId: "${session.id}", action: "git.push", targets: ["**"], validForSeconds: 600 }) { id } }`);
    await revokeGrant(grant.id, "for the first caller");
    await rework("for those in the task");
    const twin = await open({}, await server.createKey({ subject: "twin", permissions: ["ACT"] }));
    expect([await twin.authorize({ approvalId: id }), await twin.authorize()].flatMap(saying)).toEqual([]);
  });

  test("no secret, and nothing once it is erased: no decision keeps a copy", async () => {
    const { session, revoke } = await setUp();
    const asked = await session.authorize();
    await revoke(asked.approval.id, `unrepeatable ghp_${"a1B2c3".repeat(6)}`);
    expect(saying(await session.authorize())).toEqual([expect.stringMatching(/^unrepeatable \[REDACTED/)]);
    const copies = async () => (await storedText(server)).match(/unrepeatable/g) ?? [];
    expect(await copies()).toHaveLength(1);
    await admin(`mutation { erase(input: { decision: "${asked.id}", reason: "asked to" }) { count } }`);
    expect([await copies(), saying(await session.authorize())]).toEqual([[], []]);
  });
});

describe("a corrected request", () => {
  test("is linked across a new target, session and account, with the words and the difference", async () => {
    const { session, open, ask, reject, rework, read, owner } = await setUp({ account: ACCOUNT_A });
    const first = await ask();
    await reject(first, "use a branch");
    await rework("and add a test");
    const resumed = await open({ account: ACCOUNT_B, resumes: session.id });
    const second = await ask({ ...PUSH, targets: ["origin/fix"] }, resumed);
    const fields = "replaces { id } corrects { request { id } feedback { kind comment } changes { field } }";
    expect(await read(second, fields)).toEqual({
      replaces: null,
      corrects: {
        request: { id: first },
        feedback: [
          { kind: "REJECT", comment: "use a branch" },
          { kind: "REWORK", comment: "and add a test" },
        ],
        changes: [{ field: "account.id" }, { field: "targets" }],
      },
    });
    const [before, after] = await Promise.all([first, second].map((id) => cliFor(server)("approvals", "show", id)));
    expect(before.stdout).toMatch(/sent back .* by key:admin\s+and add a test/);
    expect(after.stdout).toMatch(
      /rejected it.*use a branch.*add a test.*was \["origin\/release"\].*now \["origin\/fix"\]/s,
    );

    const limited = await server.createKey({ subject: "one", permissions: ["APPROVE"], agents: [owner.agent] });
    const kinds = (id) =>
      server.gql(limited, `{ approval(id: "${id}") { feedback { kind } corrects { feedback { kind } } } }`);
    expect([(await kinds(first)).feedback, (await kinds(second)).corrects.feedback]).toEqual(
      Array(2).fill([{ kind: "REJECT" }]),
    );
  });

  test("is one that needs a person for the same thing, from the same owner", async () => {
    const { open, ask, reject, corrected } = await setUp();
    const tool = (name, n = 0) => ({ action: "mcp.call", targets: [name], params: { n } });
    const cases = [
      [shell("cd src && git push -f origin main"), shell("cd src && rm -rf lib"), shell("git push origin fix")],
      [shell("frobnicate --all"), shell("twiddle --all"), shell("frobnicate one")],
      [tool("db/drop"), tool("mail/send"), tool("db/drop", 1)],
    ];
    const neighbour = await open({ thread: "another" });
    for (const [refused, unlike, alike] of cases) {
      const first = await ask(refused);
      await reject(first);
      const later = [await ask(unlike), await ask(alike, neighbour), await ask(alike)];
      expect(await Promise.all(later.map(corrected))).toEqual([null, null, first]);
    }
  });

  test("comes after the no, and is the first to, until a person has seen it", async () => {
    const { ask, approve, reject, corrected } = await setUp();
    const push = (branch, head = "1") => ask({ ...PUSH, targets: [branch], snapshot: { head } });
    const [first, meanwhile] = [await push("a"), await push("b")];
    await reject(first);
    const [second, amended] = [await push("c"), await push("c", "2")];
    await approve(amended);
    const later = [meanwhile, second, amended, await push("c", "3"), await push("d")];
    expect(await Promise.all(later.map(corrected))).toEqual([null, first, first, null, null]);
  });

  test("after a rework, is linked to the same work, even if that ran", async () => {
    const { session, ask, approve, rework, corrected } = await setUp();
    const ran = await ask();
    await approve(ran);
    await session.authorize();
    await ask({ ...PUSH, targets: ["origin/other"] });
    await rework("it broke the build");
    expect(await corrected(await ask({ ...PUSH, snapshot: { head: "2" } }))).toBe(ran);
  });
});
