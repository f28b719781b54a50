import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { rememberPerson } from "../../src/gate/access/people.ts";
import { unlimitedScope } from "../../src/identity/access.ts";
import { parseEntry } from "../../src/ledger/read.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { cliFor } from "../support/cli.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { buttonsOf, readMessage, SLACK_ENV, startSlack, TEAM } from "../support/slack.ts";
import { arrival, ask, eventually, messagesAbout, shows, startWithSlack } from "./support.ts";

const slack = await startSlack();
const PROJECTS = ["shop", "words", "long", "again", "people", "left", "ends", "self", "always", "terminal"];
const channels = Object.fromEntries([...PROJECTS, "on-call"].map((name) => [name, slack.addChannel()]));
const DEPLOY = { action: "deploy.run", targets: ["production"] };
const REFUND = { action: "payment.refund", targets: ["order/17"], params: { amount: 4200, currency: "EUR" } };
const PUBLISH = { action: "docs.publish", targets: ["preview"] };

let server = null;

beforeAll(async () => {
  const terms = {
    deploys: { actions: ["deploy.run"], groups: ["on-call"], approvers: 2, comment: true },
    previews: { actions: ["docs.publish"], ownPerson: true },
    never: { projects: ["always"], terminal: false },
    unknown: { projects: ["terminal"], actions: ["shell.exec"], terminal: true },
  };
  const routes = [
    { groups: ["on-call"], to: [channels["on-call"]] },
    ...PROJECTS.map((project) => ({ projects: [project], to: [channels[project]] })),
  ];
  server = await startWithSlack(slack, { routes, remindAfterSeconds: null }, { settings: { approvals: { terms } } });
});
afterAll(async () => {
  await server?.stop();
  slack.stop();
});

/** A member of the workspace who has a key. */
async function approver(name, key = {}, fields = {}) {
  await server.createKey({ subject: name, person: `${name}@example.com`, permissions: ["APPROVE"], ...key });
  return slack.addUser(`${name}@Example.com`, fields);
}

async function posted(project, operation?, agentKey?, channel = channels[project]) {
  const asked = await ask(server, project, operation, agentKey);
  return { ...asked, message: await arrival(slack, channel, asked.id) };
}

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const read = (id) =>
  admin("query ($id: ID!) { approval(id: $id) { status votes { kind caller via comment } } }", { id });
const labels = (message) => buttonsOf(message).map(({ text }) => text.text);

async function entriesVia(via) {
  const entries = server.gate.db.selectFrom("entries").select("body").where("body", "like", `%${via}%`);
  return (await entries.orderBy("index").execute()).map(parseEntry);
}

async function refused(user, message, reason, label = "Approve") {
  user.told.length = 0;
  await user.click(message, label);
  await eventually(() => expect(user.told).toEqual([expect.stringMatching(reason)]));
}

test("a corrected request shows what was said of the one before, and the difference", async () => {
  const { id, session } = await posted("again");
  await admin(`mutation { reject(id: "${id}", comment: "use a branch") { id } }`);
  const { approval } = await session.authorize({ operation: { ...PUSH, targets: ["origin/fix"] } });
  expect(readMessage(await arrival(slack, channels.again, approval.id))).toMatch(
    /rejected it.*use a branch.*What changed since that request.*origin\/release.*origin\/fix/s,
  );
});

test("Slack's libraries are loaded only by a server that has the app", async () => {
  const script = `(async () => {
    for (const file of ["server/server.js", "slack/app.js"]) {
      await import("./dist/src/" + file);
      console.log(Object.keys(require.cache).some((path) => path.includes("@slack")));
    }
  })()`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", script], { cwd: packagePath(".") });
  expect(stdout).toBe("false\ntrue\n");
});

test("a refund shows its amount, and a click approves it as that person, on the record", async () => {
  const dana = await approver("dana");
  const { id, session, message } = await posted("shop", REFUND);
  expect(readMessage(message)).toContain(
    "action: payment.refund\ntargets:\n  - order/17\nparams:\n  amount: 4200\n  currency: EUR",
  );

  await dana.click(message, "Approve");
  await shows(message, "*Approved*");
  const via = `slack:${TEAM}/${dana.id}`;
  expect(await read(id)).toEqual({
    status: "APPROVED",
    votes: [{ kind: "APPROVE", caller: "key:dana", via, comment: null }],
  });
  expect(await entriesVia(via)).toMatchObject([{ type: "approval.voted", person: "dana@example.com", via }]);

  expect((await session.authorize({ operation: REFUND })).outcome).toBe("ALLOW");
  await shows(message, "*Approved and spent*");
  expect(readMessage(message)).toContain("Approved by dana@example.com, in Slack");
  expect(labels(message)).toEqual([]);
});

test("a production deploy goes to its group, and takes two of its people, each with a comment", async () => {
  const [ana, ben, cal] = await Promise.all([
    approver("ana", { groups: ["on-call"] }),
    approver("ben", { groups: ["on-call"] }),
    // The group and the project are on different keys.
    approver("cal", { groups: ["on-call"], projects: ["other"] }),
  ]);
  await server.createKey({ subject: "cal-2", person: "cal@example.com", permissions: ["APPROVE"] });
  const { id, message } = await posted("shop", DEPLOY, {}, channels["on-call"]);
  const vote = async (user, comment) => {
    await user.click(message, "Approve");
    await eventually(() => expect(user.form).toBeTruthy());
    await user.submit(comment);
  };

  await vote(cal, "me too");
  await eventually(() => expect(cal.told).toEqual([expect.stringMatching(/terms do not allow.*on-call/)]));
  await vote(ana, "checked <!here>");
  await vote(ana, "checked again");
  await shows(
    message,
    "Approvals: 1 of 2, from people in on-call.\nApproved by ana@example.com, in Slack: checked <!here>",
  );
  expect(JSON.stringify(message)).not.toContain("<!here>");
  expect((await read(id)).status).toBe("PENDING");
  await vote(ben, "fine");
  await shows(message, "*Approved*");
  expect((await read(id)).status).toBe("APPROVED");
  expect(messagesAbout(slack, channels.shop, id)).toEqual([]);
});

test("what is left to the agent's own person goes to them, and nobody else can approve it", async () => {
  const [eve, fay] = await Promise.all([approver("eve"), approver("fay")]);
  const { id, message } = await posted("shop", PUBLISH, { person: "eve@example.com" }, slack.directTo(eve.id));
  await refused(fay, message, /terms do not allow/);
  await eve.click(message, "Approve");
  await shows(message, "*Approved*");
  expect((await read(id)).status).toBe("APPROVED");
  expect(messagesAbout(slack, channels.shop, id)).toEqual([]);
});

test("nobody approves their own agent in Slack where they could not elsewhere, though they may reject", async () => {
  const gil = await approver("gil");
  const { id, message } = await posted("self", PUSH, { person: "gil@example.com" });
  await refused(gil, message, /terms do not allow/);
  await gil.click(message, "Reject");
  await shows(message, "*Rejected*");
  expect(await read(id)).toMatchObject({
    status: "REJECTED",
    votes: [{ kind: "REJECT", via: `slack:${TEAM}/${gil.id}` }],
  });
});

test("Always shows its pattern, remembers it as that person, and is not offered for a consequence", async () => {
  const uma = await approver("uma");
  const unknown = (argument) => ({ action: "shell.exec", params: { command: `frobnicate build ${argument}` } });
  const { session, message } = await posted("always", unknown("one"));
  expect(readMessage(message)).toContain("in the project\n- running `frobnicate build`");
  await uma.click(message, "Always");
  await shows(message, "*Approved*");
  expect((await session.authorize({ operation: unknown("two") })).outcome).toBe("ALLOW");
  const via = `slack:${TEAM}/${uma.id}`;
  expect((await entriesVia(via)).map(({ type }) => type)).toEqual(["grant.issued", "approval.voted"]);
  expect(labels((await posted("always")).message)).toEqual(["Approve", "Reject"]);
});

test("what may be answered in the terminal waits a minute for that", async () => {
  const { id } = await ask(server, "terminal", { action: "shell.exec", params: { command: "frobnicate" } });
  await posted("terminal");
  expect(messagesAbout(slack, channels.terminal, id)).toEqual([]);
  server.advance(60);
  await arrival(slack, channels.terminal, id);
});

test("whoever Slack or the gate cannot vouch for is told so, and has no say", async () => {
  const { id, message } = await posted("people");
  await server.createKey({ subject: "hal-agent", person: "hal@example.com", permissions: ["ACT"] });
  const cases = [
    [slack.addUser("nobody@example.com"), /knows no person nobody@example.com/],
    [slack.addUser("hal@example.com"), /knows no person/],
    [slack.addUser(undefined), /no confirmed email/],
    [await approver("ida", {}, { is_email_confirmed: false }), /no confirmed email/],
    [await approver("jon", {}, { team_id: "T0000002" }), /Only full members/],
    [await approver("kim", {}, { is_restricted: true }), /Only full members/],
    [await approver("lee", {}, { deleted: true }), /Only full members/],
    [await approver("max", { permissions: ["AUDIT"] }), /lack the permission/],
    [await approver("ned", { projects: ["other"] }), /lack the permission/],
  ];
  for (const [user, reason] of cases)
    for (const label of ["Approve", "Reject"]) await refused(user, message, reason, label);

  slack.failNext("users.info", { status: 503 });
  await refused(await approver("ola"), message, /Try again/);
  expect(await read(id)).toEqual({ status: "PENDING", votes: [] });
});

test("an agent's words stay text, and its secrets stay out", async () => {
  const secret = await server.createKey({ subject: "spare", permissions: ["AUDIT"] });
  const params = { note: "a && b > c\namount: 1\u202e\n", amount: "9", secret };
  const { message } = await posted("words", { action: "chat.post", targets: ["<!channel> *x*"], params });
  expect(readMessage(message)).toContain("- <!channel> *x*");
  expect(readMessage(message)).toContain("  note: |\n    a && b > c\n    amount: 1\\u{202e}\n");
  expect(readMessage(message)).toContain('  amount: "9"');
  expect(readMessage(message)).toContain("with secrets replaced");
  expect(JSON.stringify([message.text, message.blocks.filter(({ type }) => type !== "rich_text")])).not.toContain(
    "channel>",
  );
  expect(JSON.stringify(message)).not.toContain(secret);
});

test("what cannot be shown whole has only the link", async () => {
  const onlyLink = ({ id, message }) => {
    const link = `<${server.origin}/approvals/${id}|See the whole request>`;
    expect([readMessage(message), labels(message)]).toEqual([`*Approval needed*  ${link}\nApprovals: 0 of 1.`, []]);
  };
  onlyLink(await posted("long", { ...PUSH, snapshot: { script: "echo hello\n".repeat(900) } }));
  slack.failNext("chat.postMessage", { channel: channels.long, error: "msg_blocks_too_long" });
  onlyLink(await posted("long"));
});

test("a request on another account says so first, though its operation differs", async () => {
  const agent = await newProject(server);
  const askAs = async (account, operation) =>
    (await (await agent.open({ project: "again", task: "switched", account })).authorize({ operation })).approval.id;
  await askAs(ACCOUNT_A, PUSH);
  const text = readMessage(await arrival(slack, channels.again, await askAs(ACCOUNT_B, REFUND)));
  expect(text).toMatch(/The account has changed\nwas: anthropic account-a.*now: anthropic account-b.*Operation/s);
});

test("a request that replaces another says what changed, and that the work ran", async () => {
  const { id, session, message } = await posted("again");
  await admin("mutation ($id: ID!) { approve(input: { id: $id }) { id } }", { id });
  await session.authorize();
  const next = await session.authorize({ operation: { ...PUSH, snapshot: { head: "9be1f00" } } });
  const text = readMessage(await arrival(slack, channels.again, next.approval.id));
  expect(text).toContain("- field: snapshot.head\n  was: 4f2a9c1\n  now: 9be1f00");
  expect(text).toContain("allowed before\ntimes: 1");
  await shows(message, "Approved by key:admin");
  expect(readMessage(message)).not.toContain("in Slack");
});

test("a message follows its request to any end, and a late click is told of it", async () => {
  const [rejected, revoked, lapsed] = await Promise.all([1, 2, 3].map(() => posted("ends")));
  const stale = structuredClone(rejected.message);
  await admin('mutation ($id: ID!) { reject(id: $id, comment: "not today") { id } }', { id: rejected.id });
  await admin("mutation ($id: ID!) { revokeApproval(id: $id) { id } }", { id: revoked.id });
  await shows(rejected.message, "Rejected by key:admin: not today");
  await shows(revoked.message, "*Revoked*");
  await refused(await approver("pat"), stale, /already REJECTED/);
  server.advance(2 * 86_400);
  await shows(lapsed.message, "*Expired*");
  expect([rejected, revoked, lapsed].flatMap(({ message }) => labels(message))).toEqual([]);
});

test("a revoked key, a removed person and an old sign-in approve nothing", async () => {
  const signIn = async (name) => {
    const credential = { caller: `oidc:https://issuer.test#${name}`, person: `${name}@example.com`, keyId: null };
    await rememberPerson(server.gate, { ...credential, ...unlimitedScope(["APPROVE"]), expiresAt: null });
    return slack.addUser(credential.person);
  };
  const old = await signIn("quin");
  server.advance(8 * 86_400);
  const [recent, removed, revoked] = [await signIn("ray"), await signIn("sam"), await approver("tia")];
  const { id, message } = await posted("left");
  await admin('mutation { removePerson(person: "sam@example.com") { name } }');
  const key = await server.gate.db.selectFrom("api_keys").select("id").where("subject", "=", "tia").executeTakeFirst();
  await admin("mutation ($id: ID!) { revokeApiKey(id: $id) { id } }", key);

  for (const user of [old, removed, revoked]) await refused(user, message, /knows no person/);
  await recent.click(message, "Approve");
  await shows(message, "*Approved*");
  expect((await read(id)).votes).toMatchObject([{ caller: "oidc:https://issuer.test#ray" }]);
});

test("the tables agree with the ledger, and an export says which votes came through Slack", async () => {
  const run = cliFor(server);
  const [verified, exported] = await Promise.all([
    run("audit", "verify", "--live", "--key", server.gate.ledger.signer.verifierKey),
    run("audit", "export", "--format", "csv"),
  ]);
  expect(verified).toMatchObject({ code: 0 });
  expect(exported.stdout).toMatch(/"approval.voted","key:dana",.*"slack:T/);
});

test.for([
  [{ routes: [{ to: ["#approvals"] }] }, SLACK_ENV, /a channel's ID/],
  [{}, { SLACK_BOT_TOKEN: "xoxb-made-up" }, /Set SLACK_APP_TOKEN/],
  [{}, { ...SLACK_ENV, SLACK_BOT_TOKEN: "xapp-made-up" }, /starts with xoxb-/],
])("a bad setting stops the start: %j %j", async ([app, env, message]) => {
  await expect(startTestServer({ config: { slack: { apiUrl: slack.apiUrl, ...app } }, env })).rejects.toThrow(message);
});
