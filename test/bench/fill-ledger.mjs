// Builds a large ledger quickly. A few real calls go through the gate, and varied copies of their entries are then
// appended through the ledger's own Batch, with no policy evaluation. The result verifies, and replays.
//
//   node test/bench/fill-ledger.mjs DATA_DIR DECISIONS     (DATABASE_URL is honoured; no server may be running)
//
// Each task has 50 decisions, of which 5 ask for an approval and 5 spend one: 1,000,000 decisions hold 100,000 approvals.
import { fileURLToPath } from "node:url";
import { sql } from "kysely";
import { markNextSpan, SPAN } from "../../dist/src/audit/search/marks.js";
import { readSomeStored } from "../../dist/src/audit/stored.js";
import { approve } from "../../dist/src/gate/approvals/votes.js";
import { authorize } from "../../dist/src/gate/decide/authorize.js";
import { recordInvocation } from "../../dist/src/gate/decide/invocations.js";
import { openSession } from "../../dist/src/gate/decide/sessions.js";
import { workOf } from "../../dist/src/gate/decide/state.js";
import { Batch } from "../../dist/src/ledger/batch.js";
import { draftOf } from "../../dist/src/ledger/draft.js";
import { digestOf } from "../../dist/src/model/digest.js";
import { newId } from "../../dist/src/model/ids.js";
import { digestsOf } from "../../dist/src/model/operation.js";
import { readConfig } from "../../dist/src/server/config.js";
import { openGate } from "../../dist/src/server/open-gate.js";
import { maintainStore } from "../../dist/src/store/open.js";

export const DECISIONS_A_TASK = 50;
/** The ledger's clock starts here, and moves on by this much with each task. */
export const START = Date.parse("2025-01-01T00:00:00Z");
export const TASK_MS = 10 * 60_000;

const APPROVALS_A_TASK = 5;
const TASKS_A_COMMIT = 8;
const quiet = { debug() {}, info() {}, warn: console.warn, error: console.error };

/** The names of task number `n`. Some are common, some sparse, and some occur only in the oldest tasks. */
export function namesOf(n) {
  return {
    project: `project-${n % 20}`,
    agent: n % 100 === 0 ? "agent-sparse" : `agent-${n % 7}`,
    task: `task-${n}`,
    caller: `key:host-${n % 11}`,
    account: n < 500 ? "account-retired" : `account-${n % 13}`,
    approver: n < 20 ? "key:approver-retired" : `key:approver-${n % 9}`,
  };
}

/** Entries of real calls, as text in which each name that will vary is a marker like @task@. */
async function recordTemplates(gate) {
  const scope = {
    keyId: null,
    expiresAt: null,
    groups: [],
    projects: null,
    agents: null,
    roles: null,
    attests: ["anthropic"],
  };
  const agent = { ...scope, caller: "key:Qcaller", permissions: ["ACT"] };
  const account = { provider: "anthropic", id: "Qaccount" };
  const owner = { project: "Qproject", agent: "Qagent", role: "developer", task: "Qtask", thread: "Qtask" };
  const session = await openSession(gate, agent, { ...owner, account, contract: { workspace: "/srv/shop" } });
  const ask = async (operation) => (await authorize(gate, agent, { sessionId: session.id, account, operation })).entry;
  const read = await ask({ action: "fs.read", targets: ["/srv/shop/src/Qfile.ts"] });
  const shell = await ask({
    action: "shell.exec",
    params: { command: "grep -n total src/Qfile.ts", cwd: "/srv/shop" },
  });
  const denied = await ask({ action: "shell.exec", params: { command: "rm -rf /", cwd: "/srv/shop" } });
  const push = { action: "git.push", targets: ["origin/Qfile"], snapshot: { head: "4f2a9c1" } };
  const asked = await ask(push);
  await approve(gate, { ...scope, caller: "key:Qapprover", permissions: ["APPROVE"] }, { id: asked.request.id });
  const spent = await ask(push);
  const claim = { ...owner, sessionId: session.id, account, name: "Bash", result: "SUCCEEDED" };
  const ran = await recordInvocation(gate, agent, { ...claim, receiptId: spent.decision.id.replace("dec", "rcp") });
  const unhooked = await recordInvocation(gate, agent, claim);

  const markers = { session: session.id, approval: asked.request.id, receipt: ran.invocation.receipt };
  for (const name of ["project", "agent", "task", "account", "file"]) markers[name] = `Q${name}`;
  Object.assign(markers, { caller: "key:Qcaller", approver: "key:Qapprover" });
  const templates = {};
  for (const [name, { index }] of Object.entries({
    session,
    read,
    shell,
    denied,
    asked,
    voted: { index: asked.index + 1 },
    spent,
    ran,
    unhooked,
  })) {
    const [{ body, content }] = await readSomeStored(gate.db, [index]);
    const text = Object.entries(markers).reduce(
      (each, [marker, real]) => each.replaceAll(real, `@${marker}@`),
      `[${body},${content}]`,
    );
    templates[name] = text.split(/@(\w+)@/);
  }
  return templates;
}

function addTask(batch, templates, n) {
  const names = { ...namesOf(n), session: newId("ses") };
  let now = START + n * TASK_MS;
  let contract;
  function add(name, more) {
    Object.assign(names, more);
    const [{ v, index, at, actor, content: _, ...event }, content] = JSON.parse(
      templates[name].map((part, position) => (position % 2 ? names[part] : part)).join(""),
    );
    const { session, decision, request, invocation } = event;
    if (session) contract = session.contractDigest = digestOf({ ...session.contract, principal: session.principal });
    if (invocation) invocation.id = newId("inv");
    if (decision) {
      const digests = digestsOf(content.input.operation);
      for (const facts of [content.input, request ?? {}, ...(content.input.approvals ?? [])]) facts.digests = digests;
      Object.assign(decision, { id: newId("dec"), operation: digests.operation, contract });
      if (request) request.work = workOf(decision.owner, digests);
    }
    now += 5_000;
    batch.add(draftOf(event, actor, now, content));
    return decision?.id.replace("dec", "rcp");
  }

  add("session");
  const plain = DECISIONS_A_TASK - 2 * APPROVALS_A_TASK;
  for (let step = 0; step < plain; step++) {
    // Half of the files are the task's own, and half are among a thousand that all tasks share.
    const file = step % 2 ? `own-${n}-${step % 10}` : `shared-${(n * 37 + step) % 1_000}`;
    add(step === 0 && n % 10 === 0 ? "denied" : step % 4 === 3 ? "shell" : "read", { file });
  }
  for (let step = 0; step < APPROVALS_A_TASK; step++) {
    add("asked", { approval: newId("apr"), file: `branch-${n}-${step}` });
    add("voted");
    const receipt = add("spent");
    add(step === 0 && n % 25 === 0 ? "unhooked" : "ran", { receipt });
  }
}

/** Fills a new store. `env` holds THROUGHLINE_DATA_DIR, and may hold DATABASE_URL. Returns the verifier key and size. */
export async function fillLedger(env, decisions, onProgress = () => {}) {
  const config = readConfig(env);
  const { gate, close } = await openGate(config, {
    log: quiet,
    publicUrl: "http://127.0.0.1:4000",
    now: () => START - 1,
    newAdminKey: false,
  });
  const { db, ledger } = gate;
  let head;
  try {
    const templates = await recordTemplates(gate);
    head = await ledger.refresh();
    let marked = 0;
    for (let n = 0, tasks = Math.ceil(decisions / DECISIONS_A_TASK); n < tasks; ) {
      const batch = new Batch(head);
      for (const end = Math.min(n + TASKS_A_COMMIT, tasks); n < end; n++) addTask(batch, templates, n);
      head = await db.transaction().execute(async (transaction) => {
        await sql`set local synchronous_commit = off`.execute(transaction);
        return batch.seal(transaction, ledger.keys);
      });
      if (!head) throw new Error("Something else is writing to this ledger.");
      while ((marked + 1) * SPAN <= head.size) marked = await markNextSpan(db, head.size);
      onProgress(n * DECISIONS_A_TASK);
    }
  } finally {
    await close();
  }
  await maintainStore({ ...config, log: quiet }, "write", (store) => sql`analyze`.execute(store));
  return { verifierKey: head.signer.verifierKey, size: head.size };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [dataDir, decisions] = process.argv.slice(2);
  if (!dataDir || !(Number(decisions) > 0)) throw new Error("Usage: fill-ledger.mjs DATA_DIR DECISIONS");
  const report = (done) => done % 50_000 === 0 && console.error(`${done} decisions`);
  console.log(await fillLedger({ ...process.env, THROUGHLINE_DATA_DIR: dataDir }, Number(decisions), report));
}
