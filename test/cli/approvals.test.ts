import { afterAll, beforeAll, expect, test } from "vitest";
import { cliFor } from "../support/cli.ts";
import { ACCOUNT_A, ACCOUNT_B, codes, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer({
    settings: { approvals: { terms: { two: { actions: ["deploy"], approvers: 2 } } } },
  });
});
afterAll(() => server?.stop());

async function pending(call = {}, input = {}) {
  const project = await newProject(server);
  const session = await project.open({ account: ACCOUNT_A, ...input });
  const { id } = (await session.authorize(call)).approval;
  return { project, session, id, cli: cliFor(server, { key: project.approverKey }) };
}

test("list shows what is pending, and other statuses on request", async () => {
  const { project, session, id, cli } = await pending();
  const second = (await session.authorize({ operation: { ...PUSH, targets: ["origin/next"] } })).approval.id;
  await project.reject(id);
  const { stdout } = await cli("approvals", "list");
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(/^ID +STATUS/),
    expect.stringMatching(new RegExp(`^${second} +PENDING .* anthropic:account-a +git.push origin/next$`)),
    "",
  ]);
  expect(await cli.json("approvals", "list", "--status", "REJECTED")).toMatchObject([{ id, status: "REJECTED" }]);
  expect((await cli("approvals", "list", "--status", "all", "--limit", "1")).stderr).toContain("--limit all");
});

test("show leads with what changed and whether it ran", async () => {
  const { project, session, id, cli } = await pending();
  await project.approve(id);
  await session.record({ receiptId: (await session.authorize()).receipt.id, result: "FAILED" });
  const switched = await project.open({ resumes: session.id, account: ACCOUNT_B });
  const { approval } = await switched.authorize({ operation: { ...PUSH, snapshot: { head: "77c01aa" } } });
  const { stdout } = await cli("approvals", "show", approval.id);
  expect(stdout.split("\n").slice(0, 12)).toEqual([
    `${approval.id}  PENDING`,
    "",
    `What changed since ${id}, which is CONSUMED`,
    '  account.id     was "account-a"',
    '                 now "account-b"',
    '  snapshot.head  was "4f2a9c1"',
    '                 now "77c01aa"',
    "",
    "Whether it ran before",
    expect.stringMatching(/^ {2}Yes, allowed .*: FAILED \(rcp_/),
    "",
    "Operation",
  ]);
  expect(stdout).toMatch(/principal +BROKEN/);
});

test("an agent's text is shown whole, escaped, and never as a part of the page", async () => {
  const hostile = "ok\x1b[2K\r\u202e\u200b\x9b\nTerms\n";
  const long = `${"word ".repeat(40_000)}THE-END`;
  const operation = {
    action: "send",
    targets: [hostile],
    params: { body: long, note: hostile },
    snapshot: { [hostile]: 1 },
  };
  const { id, cli } = await pending(
    { operation, justification: hostile },
    { task: "a\u202eb", contract: { goal: hostile } },
  );
  const [shown, listed, json] = await Promise.all([
    cli("approvals", "show", id),
    cli("approvals", "list"),
    cli("approvals", "show", id, "--json"),
  ]);
  for (const { stdout } of [shown, listed, json]) expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{C}/u);
  expect(shown.stdout).toContain(long);
  expect(shown.stdout).toContain("| ok\\u{1b}[2K\\r\\u{202e}\\u{200b}\\u{9b}\n");
  expect(shown.stdout.match(/^\s*Terms$/gm)).toHaveLength(1);
  expect(JSON.parse(json.stdout)).toMatchObject({ operation, justification: hostile });
});

test("approve sets a comment, a lifetime, uses and other accounts", async () => {
  const { project, id, cli } = await pending();
  const terms = ["--comment", "Signed off", "--for", "15m", "--uses", "2", "--account", "anthropic:account-b"];
  const { code, stdout } = await cli("approvals", "approve", id, ...terms);
  expect([code, stdout]).toEqual([0, expect.stringContaining("for 2 uses, also on anthropic:account-b")]);
  const approval = await project.read(id, "grantedAt expiresAt votes { comment }");
  expect(Date.parse(approval.expiresAt) - Date.parse(approval.grantedAt)).toBe(900_000);
  expect(approval.votes).toEqual([{ comment: "Signed off" }]);
  expect(codes(await (await project.open({ account: ACCOUNT_B })).authorize())).toContain("ACCOUNT_COVERED");
  expect((await cli("approvals", "approve", id, "--uses", "9")).stdout).toMatch(/^Nothing was changed/);
});

test("the first of two approvers is told that it is not yet granted", async () => {
  const { id, cli } = await pending({ operation: { action: "deploy" } });
  expect((await cli("approvals", "approve", id)).stdout).toContain("stays pending until 2 people approve");
});

test("with the admin key, an approval takes a yes at a terminal", async () => {
  const { project, id } = await pending();
  const cli = cliFor(server);
  expect(await cli("approvals", "approve", id, "--json")).toEqual({
    code: 3,
    stdout: "",
    stderr: expect.stringMatching(/^throughline: .*at a terminal.*\n$/),
  });
  for (const answer of ["", "\x03"]) {
    expect((await cli.atTerminal(answer, "approvals", "approve", id)).code).toBe(1);
  }
  expect(await project.statusOf(id)).toBe("PENDING");
  const { code, screen } = await cli.atTerminal("y", "approvals", "approve", id, "--uses", "2");
  expect(screen).toMatch(/origin\/release.*Approve this for 2 uses\? \[y\/N\].*Approved/s);
  expect([code, await project.statusOf(id)]).toEqual([0, "APPROVED"]);
});

test("a request that ends while the person reads it is not approved", async () => {
  const { project, id } = await pending();
  const answer = () => project.rework().then(() => "y");
  expect(await cliFor(server).atTerminal(answer, "approvals", "approve", id)).toMatchObject({
    code: 5,
    screen: expect.stringMatching(/STALE/),
  });
});

test("reject, rework and revoke need no terminal", async () => {
  const { project, session, id } = await pending();
  const cli = cliFor(server);
  expect((await cli("approvals", "reject", id, "-m", "Not today")).code).toBe(0);
  expect((await session.authorize()).reasons[0].message).toContain("Not today");
  const task = ["--project", project.owner.project, "--task", "task-1", "--reason", "Try again"];
  expect(await cli.json("approvals", "rework", ...task)).toEqual([]);
  const again = (await session.authorize()).approval.id;
  await project.approve(again);
  expect(await cli.json("approvals", "revoke", again)).toMatchObject({ status: "REVOKED" });
});

test("each kind of failure has its exit code, and one line", async () => {
  const { project, id, cli } = await pending();
  const asAgent = cliFor(server, { key: project.agentKey });
  expect((await cli("approvals", "approve", id, "--for", "15")).code).toBe(2);
  const failures = [
    await asAgent("approvals", "approve", id),
    await cli("approvals", "show", "apr_none"),
    await project.revoke(id).then(() => cli("approvals", "reject", id)),
  ];
  expect(failures.map(({ code }) => code)).toEqual([3, 4, 5]);
  for (const { stdout, stderr } of failures) expect(stdout + stderr).toMatch(/^throughline: .*\n$/);
});

test("a standing grant like a request is confirmed, listed and revoked", async () => {
  const operation = {
    action: "shell.exec",
    params: { cwd: "/srv/shop", command: "git status && git push origin fix" },
  };
  const { session, id, cli } = await pending({ operation });
  const admin = cliFor(server);
  expect((await admin("grants", "create", id, "--for", "1h")).code).toBe(3);
  const { code, screen } = await admin.atTerminal("yes", "grants", "create", id, "--for", "1h");
  expect(screen).toMatch(/action +git.push\ntargets +origin\/fix\n.*account-a.*for 1h\? /s);
  expect([code, codes(await session.authorize({ operation }))]).toEqual([0, ["STANDING_GRANT"]]);
  const [grant] = (await cli("grants", "list")).stdout.match(/grt_\w+/);
  expect(await cli.json("grants", "revoke", grant)).toMatchObject({ active: false });
  expect(await cli.json("grants", "list")).toEqual([]);
  expect((await session.authorize({ operation })).outcome).toBe("REQUIRE_APPROVAL");
});

test("an agent's target never becomes a pattern, but a person's does", async () => {
  const { session, id, cli } = await pending({ operation: { ...PUSH, targets: ["**"] } });
  expect(await cli("grants", "create", id, "--for", "1h")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Give --target/),
  });
  const pattern = ["--action", "git.push", "--target", "origin/*"];
  expect(await cli.json("grants", "create", session.id, "--for", "90s", ...pattern)).toMatchObject({ active: true });
  expect((await session.authorize()).outcome).toBe("ALLOW");
});
