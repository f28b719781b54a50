// Plants marked text in one caller's work in one project, and searches all that the others can reach for it.
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { readContent } from "../../src/ledger/read.ts";
import { codes, newProject, PUSH } from "../support/project.ts";
import { documentFor, failedFields, ROOT_FIELDS, variablesFor } from "../support/schema-walk.ts";
import { startTestServer } from "../support/server.ts";

const FIELDS =
  "project agent role task thread conversation workspace host tool goal account target param snapshot justification evidence vote rejection revocation rework grant freeze".split(
    " ",
  );
const MARK = Object.fromEntries(FIELDS.map((field) => [field, `planted-${field}-text`]));
const { project, agent, role, task, thread, conversation } = MARK;
const PLANTED = {
  ...{ project, agent, role, task, thread, conversation },
  account: { provider: "anthropic", id: MARK.account },
  contract: { workspace: `/srv/${MARK.workspace}`, host: MARK.host, tools: [MARK.tool], goal: MARK.goal },
};
const OWN = { project: "other", agent: "other", role: "other", task: "other", thread: "other" };
const SLOW = 120_000;

/** Each reader's key, and the marks that it has a right to: the twin has guessed the owner, and works under it too. */
const READERS = {
  "another project's people": { key: { permissions: ["AUDIT", "APPROVE", "ADMIN"], projects: ["other"] } },
  "the auditor of another agent": { key: { permissions: ["AUDIT", "APPROVE"], agents: ["other"] } },
  "another caller": { key: { permissions: ["ACT"] } },
  "another caller, held to its own agent": { key: { permissions: ["ACT"], agents: ["other"] } },
  "a caller with the same owner": {
    key: { permissions: ["ACT"] },
    owner: { project, agent, role, task, thread },
    knows: ["project", "agent", "role", "task", "thread"],
  },
};

let server: Awaited<ReturnType<typeof startTestServer>>;
let victim: Awaited<ReturnType<typeof newProject>>;
let planted: Awaited<ReturnType<typeof plant>>;
const readers = {};

const post = (key, query, variables, headers?, signal?) =>
  fetch(server.url, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${key}`, ...headers },
    body: JSON.stringify({ query, variables }),
    signal,
  });

/** The marks in an answer, inside its tokens too, but for those that the request itself held. */
function marksIn(text, sent = "") {
  const decoded = text.replace(/eyJ[\w-]+/g, (part) => Buffer.from(part, "base64url").toString());
  return FIELDS.filter((field) => decoded.includes(MARK[field]) && !sent.includes(MARK[field]));
}

const operationOf = (name) => ({
  action: "git.push",
  targets: [`${MARK.target}/${name}`],
  params: { note: MARK.param },
  snapshot: { head: MARK.snapshot },
});

async function plant() {
  const admin = (query) => server.gql(server.adminKey, query);
  const session = await victim.open(PLANTED);
  const ask = async (operation) =>
    (await session.authorize({ operation, justification: MARK.justification })).approval.id;
  const [spent, revoked, pending] = [await ask(operationOf(1)), await ask(operationOf(2)), await ask(operationOf(3))];
  await victim.approve(spent, { comment: MARK.vote }, server.adminKey);
  await victim.revoke(revoked, MARK.revocation, server.adminKey);
  const allowed = await session.authorize({ operation: operationOf(1) });
  const run = await session.record({ receiptId: allowed.receipt.id, evidence: MARK.evidence });
  await admin(`mutation { reworkTask(project: "${project}", task: "${task}", reason: "${MARK.rework}") { id } }`);
  // Anyone might ask for this one.
  const rejected = await ask(PUSH);
  await victim.reject(rejected, MARK.rejection, server.adminKey);
  const grant = await admin(`mutation { createStandingGrant(input: { sessionId: "${session.id}", action: "git.push",
    targets: ["${MARK.target}/granted"], validForSeconds: 600, comment: "${MARK.grant}" }) { id } }`);
  const freeze = await admin(
    `mutation { freeze(input: { project: "${project}", agent: "nobody", reason: "${MARK.freeze}" }) { id } }`,
  );
  const live = await ask(operationOf(4));

  // The same caller names those records from another project, whose people may read only what it does there.
  const abroad = await victim.open({ ...OWN, resumes: session.id });
  for (const approvalId of [undefined, spent, revoked, pending, rejected]) await abroad.authorize({ approvalId });
  await abroad.record({ sessionId: session.id, receiptId: allowed.receipt.id });
  const ids = [session.id, spent, revoked, rejected, live, allowed.id, allowed.receipt.id, run.id, grant.id, freeze.id];
  return { session, abroad, live, spent, ids };
}

/** Calls each root field of one kind in each way, and returns the marks that came back, by field. */
async function walk(reader, kind, names?) {
  const found = {};
  for (const root of ROOT_FIELDS.filter((each) => each.kind === kind)) {
    const skipped = new Set();
    let document = documentFor(root);
    let isBarred = false;
    for (const variables of variablesFor(root.field, { defaults: reader.defaults, ids: planted.ids, names })) {
      for (let again = !isBarred; again; ) {
        const text = await (await post(reader.key, document, variables)).text();
        const answer = JSON.parse(text);
        expect(answer, `${root.field.name} did not run: ${text}`).toHaveProperty("data");
        const marks = marksIn(text, JSON.stringify(variables));
        if (marks.length > 0) found[root.field.name] = [...new Set([...(found[root.field.name] ?? []), ...marks])];
        isBarred = answer.errors?.[0].message.startsWith("This takes ") && answer.errors[0].path.length === 1;
        const failed = failedFields(answer);
        for (const each of failed) skipped.add(each);
        again = failed.length > 0;
        if (again) document = documentFor(root, skipped);
      }
    }
  }
  return found;
}

async function exported({ key }) {
  const get = async (path) =>
    (await fetch(server.origin + path, { headers: { authorization: `Bearer ${key}` } })).text();
  const choices = async (name, route = "export") =>
    /one of ([\w, -]+)/.exec(await get(`/audit/${route}?${name}=?`))?.[1].split(", ") ?? [];
  const lists = ["", ...(await choices("list")).map((list) => `&list=${list}`)];
  const exports = (await choices("format")).flatMap((format) =>
    lists.map((list) => `/audit/export?format=${format}${list}`),
  );
  const reports = (await choices("format", "report")).map(
    (format) => `/audit/report?period=2025..2999&format=${format}`,
  );
  const found = {};
  for (const path of [...exports, ...reports, "/audit/live", "/metrics"]) {
    const marks = marksIn(await get(path));
    if (marks.length > 0) found[path] = marks;
  }
  return found;
}

const beyond = (found, knows = []) =>
  Object.entries(found).flatMap(([where, marks]) =>
    marks.filter((mark) => !knows.includes(mark)).map((mark) => `${where}: ${mark}`),
  );

beforeAll(async () => {
  const limits = { queryDepth: 100, queryFields: 10_000_000, queryCost: 1e15 };
  server = await startTestServer({ config: { limits } });
  victim = await newProject(server);
  planted = await plant();
  for (const [position, [name, { key: scope, owner = OWN, knows }]] of Object.entries(READERS).entries()) {
    const key = await server.createKey({ subject: `reader-${position}`, ...scope });
    const own = scope.permissions.includes("ACT") ? await victim.open(owner, key) : planted.abroad;
    const { action, targets, params, snapshot } = PUSH;
    const defaults = {
      ...owner,
      ID: planted.session.id,
      sessionId: own.id,
      action,
      params,
      snapshot,
      targets: targets[0],
    };
    readers[name] = { key, knows, defaults };
  }
}, SLOW);
afterAll(() => server?.stop());

test("the search finds every mark for a key that may read it", { timeout: SLOW }, async () => {
  const reader = { key: server.adminKey, defaults: { ...OWN, ID: planted.session.id } };
  const found = await walk(reader, "query", { project, task });
  expect([...new Set(Object.values(found).flat())].sort()).toEqual(FIELDS.toSorted());
  expect(Object.keys(await exported(reader))).toEqual(
    expect.arrayContaining(["/audit/export?format=csv", "/audit/report?period=2025..2999&format=html", "/audit/live"]),
  );
});

test.for(Object.keys(READERS))("nothing planted reaches %s", { timeout: SLOW }, async (name) => {
  const reader = readers[name];
  // The mutations come first, so that the queries also meet the records that they leave.
  const named = await walk(reader, "mutation");
  // A freeze that it made would cut every later answer short.
  const { nodes } = await server.gql(server.adminKey, "{ freezes(filter: { active: true }) { nodes { id } } }");
  for (const { id } of nodes.filter((freeze) => !planted.ids.includes(freeze.id)))
    await server.gql(server.adminKey, `mutation { liftFreeze(id: "${id}") { id } }`);
  if (reader.knows) {
    const resumed = await victim.open(
      { ...READERS[name].owner, contract: undefined, resumes: planted.session.id },
      reader.key,
    );
    await resumed.authorize();
    await resumed.authorize({ operation: { action: "deploy" } });
  }
  const read = await walk(reader, "query", { project, task });
  expect([named, read, await exported(reader)].flatMap((found) => beyond(found, reader.knows))).toEqual([]);
});

test("nor does a subscription bring any", { timeout: SLOW }, async () => {
  const stop = new AbortController();
  const heard = {};
  const everyone = { ...readers, control: { key: server.adminKey, defaults: { ID: planted.live } } };
  for (const [name, { key, defaults }] of Object.entries(everyone)) {
    heard[name] = [];
    for (const root of ROOT_FIELDS.filter(({ kind }) => kind === "subscription")) {
      for (const variables of variablesFor(root.field, {
        defaults,
        ids: [planted.live, planted.session.id],
        names: { project },
      })) {
        const { body } = await post(key, documentFor(root), variables, { accept: "text/event-stream" }, stop.signal);
        const hear = new WritableStream({ write: (text) => void heard[name].push(text) });
        body
          .pipeThrough(new TextDecoderStream())
          .pipeTo(hear)
          .catch(() => {});
      }
    }
  }
  // Whoever was to hear of the first change has done so by the time that the second is told.
  for (const change of ["approve", "revoke"]) {
    const comment = `the ${change} was heard`;
    await victim[change](planted.live, change === "approve" ? { comment } : comment, server.adminKey);
    await vi.waitFor(() => expect(heard.control.join("")).toContain(comment), 30_000);
  }
  stop.abort();
  expect(marksIn(heard.control.join(""))).toContain("goal");
  for (const [name, { knows }] of Object.entries(readers))
    expect(beyond({ [name]: marksIn(heard[name].join("")) }, knows)).toEqual([]);
});

test("the codes stay, and so does the stored message for whoever may read both records", async () => {
  const decision = await planted.abroad.authorize({ approvalId: planted.spent });
  const read = (key) => server.gql(key, `{ decision(id: "${decision.id}") { reasons { code message } } }`);
  const [whole, scoped] = [await read(server.adminKey), await read(readers["another project's people"].key)];
  expect(whole.reasons).toContainEqual({ code: "TASK_MISMATCH", message: expect.stringContaining(task) });
  expect(scoped.reasons).toContainEqual({ code: "TASK_MISMATCH", message: expect.stringContaining("may not read") });
  expect(codes(scoped)).toEqual(codes(whole));
});

test("evidence names a frozen agent only to those who may read its freeze", async () => {
  const { owner, open } = await newProject(server);
  const freeze = `mutation { freeze(input: { project: "${owner.project}", agent: "frozen-agent", reason: "no" }) { id } }`;
  await server.gql(server.adminKey, freeze);
  const session = await open();
  const freezesOf = async ({ index }) => (await readContent(server.gate.db, Number(index))).input.freezes;
  expect(await freezesOf(await session.authorize())).toEqual([]);
  // Only rules other than the package's own are told of another agent's freeze.
  const { base } = server.gate.builtInPolicy;
  const own = vi.spyOn(base, "module", "get").mockReturnValue("sha256:another");
  const { id } = await session.authorize().finally(() => own.mockRestore());
  for (const [agents, isNamed] of [
    [[owner.agent], false],
    [[owner.agent, "frozen-agent"], true],
  ]) {
    const key = await server.createKey({ subject: `auditor-${isNamed}`, permissions: ["AUDIT"], agents });
    const text = await (
      await fetch(`${server.origin}/audit/export`, { headers: { authorization: `Bearer ${key}` } })
    ).text();
    expect([text.includes(id), text.includes("frozen-agent")]).toEqual([true, isNamed]);
  }
});

test("a contract is restored for the caller who gave it, and for no other", async () => {
  const resume = (key) =>
    victim.open({ project, agent, role, task, thread, contract: undefined, resumes: planted.session.id }, key);
  expect((await resume(victim.agentKey)).contract).toMatchObject({ goal: MARK.goal });
  expect((await resume(readers["another caller"].key)).contract).toMatchObject({ goal: null, workspace: null });
});
