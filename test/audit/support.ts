import { sql } from "kysely";
import { markNextSpan, SPAN } from "../../src/audit/search/marks.ts";
import { readLines } from "../../src/audit/verify/read-lines.ts";
import { verify } from "../../src/audit/verify/verify.ts";
import { startBrowserSession } from "../../src/gate/access/sign-ins.ts";
import { unlimitedScope } from "../../src/identity/access.ts";
import { draftOf } from "../../src/ledger/draft.ts";
import { ACCOUNT_A, ACCOUNT_B, newProject, PUSH, READ } from "../support/project.ts";

export const DEPLOY = { action: "deploy.run", targets: ["production"] };

/** One task in which every kind of event and every kind of finding happens. */
export async function busyTask(server) {
  const project = await newProject(server);
  const first = await project.open({ account: ACCOUNT_A, contract: { workspace: "/srv/shop", goal: "ship it" } });
  const read = await first.authorize({ operation: READ });
  const asked = await first.authorize({ justification: "the release is due" });
  await project.approve(asked.approval.id, { comment: "looks right" });
  const spent = await first.authorize({ idempotencyKey: "once" });
  await first.authorize({ idempotencyKey: "once" });
  const ran = await first.record({
    receiptId: spent.receipt.id,
    operationDigest: spent.operation.digest,
    result: "SUCCEEDED",
    evidence: { exit: 0 },
  });
  const reused = await first.record({ receiptId: spent.receipt.id });
  const other = await first.record({ receiptId: read.receipt.id, operationDigest: spent.operation.digest });
  const unhooked = await first.record();
  const falseClaim = await project.record({ sessionId: "never-registered" });
  const system = await project.record({ sessionlessReason: "nightly clean-up" });
  await first.close();

  const second = await project.open({ account: ACCOUNT_B, resumes: first.id });
  const again = await second.authorize();
  await project.approve(again.approval.id);
  const unreported = await second.authorize();
  const refused = await second.authorize({ operation: DEPLOY });
  await project.reject(refused.approval.id, "not on a Friday");
  const denied = await second.authorize({ operation: DEPLOY });
  const withdrawn = await second.authorize({ operation: { ...PUSH, targets: ["origin/main"] } });
  await project.approve(withdrawn.approval.id);
  await project.revoke(withdrawn.approval.id);
  await project.rework();
  const records = { read, asked, spent, ran, reused, other, unhooked, falseClaim, system };
  return { ...project, first, second, ...records, again, unreported, refused, denied, withdrawn };
}

export const EVERY_ENTRY_SERVER = {
  config: { secondPersonActivates: true },
  settings: {
    counters: { reads: { actions: ["fs.read"], windowSeconds: 60, maxPerTask: 1000 } },
    marks: { deployed: { actions: ["deploy.run"] } },
  },
};

/** After a busy task on a server with those options, this makes each type of entry that the ledger still lacks. */
export async function everyOtherEntry(server, task) {
  const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
  const session = await task.open();
  const grant = await server.gql(
    task.approverKey,
    "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }",
    { input: { sessionId: session.id, ...DEPLOY, validForSeconds: 60, comment: "for now" } },
  );
  await session.authorize({ operation: DEPLOY });
  const [mark] = (await admin("{ marks { nodes { id } } }")).nodes;
  await server.gql(task.approverKey, 'mutation ($id: ID!) { clearMark(id: $id, comment: "seen") { id } }', mark);
  await admin("mutation ($id: ID!) { revokeStandingGrant(id: $id) { id } }", grant);
  await admin(
    "mutation ($id: ID!) { liftFreeze(id: $id) { id } }",
    await admin('mutation { freeze(input: { project: "x", reason: "a drill" }) { id } }'),
  );
  const gone = await admin(
    'mutation { createApiKey(input: { subject: "gone", permissions: [AUDIT] }) { key { id } secret } }',
  );
  await admin("mutation ($id: ID!) { revokeApiKey(id: $id) { id } }", gone.key);
  await server.gql(gone.secret, "{ viewer { caller } }").catch(() => {});
  const signedIn = { caller: "oidc:https://id.example#ana", person: "ana@x.example", keyId: null, expiresAt: null };
  await startBrowserSession(server.gate, { ...unlimitedScope(["APPROVE"]), ...signedIn });
  await task.open({ account: { provider: "openai", id: "unattested" } }).catch(() => {});
  const { revision } = await admin(
    'mutation { publishPolicy(draft: { settings: "approvals: { sameConversation: true }" }) { revision { id } } }',
  );
  const activate = "mutation ($id: String!) { activatePolicy(revision: $id) { __typename } }";
  await admin(activate, revision);
  await admin("mutation { withdrawPolicyProposal }");
  await admin(activate, revision);
  await server.gql(await server.createKey({ subject: "second", permissions: ["EDIT_POLICY"] }), activate, revision);
  const erased = await session.authorize({ operation: READ });
  await session.authorize({ operation: { action: "shell.exec", params: { command: `echo ${task.agentKey}` } } });
  await erase(server, { decision: erased.id });
  await rotate(server);
}

/** The text of an export. Throws the server's refusal. */
export async function exported(server, query = {}, key = server.adminKey, path = "export") {
  const parameters = new URLSearchParams({ ...query, ...(query.filter && { filter: JSON.stringify(query.filter) }) });
  const response = await fetch(`${server.origin}/audit/${path}?${parameters}`, {
    headers: { authorization: `Bearer ${key}` },
  });
  if (response.ok) return response.text();
  const [{ message, extensions }] = (await response.json()).errors;
  throw Object.assign(new Error(message), extensions);
}

export const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const verifyText = (text, key, options = {}) =>
  verify(readLines([Buffer.from(text)]), { key, rotations: [], kept: [], live: false, replay: false, ...options });

export const verifyLive = async (server, options = {}) =>
  verifyText(await exported(server, {}, server.adminKey, "live"), server.gate.ledger.signer, {
    live: true,
    ...options,
  });

export const messages = ({ problems }) => problems.map(({ message }) => message).join("\n");

export const erase = (server, input, key = server.adminKey) =>
  server.gql(key, "mutation ($input: EraseInput!) { erase(input: $input) { count entries } }", {
    input: { reason: "a request", ...input },
  });

export const rotate = (server) => server.gql(server.adminKey, "mutation { rotateSigningKey { verifierKey } }");

/** Appends entries that no list shows until the span is full, and marks it. */
export async function fillSpan({ gate }) {
  const { size, control } = await gate.ledger.refresh();
  const event = { type: "account.refused", provider: "filler", account: "filler", project: null };
  const drafts = Array.from({ length: SPAN - (size % SPAN) }, (_, n) =>
    draftOf(event, `key:filler-${n % 4}`, gate.now()),
  );
  await Promise.all(
    drafts.map((draft) => gate.ledger.append(draft, { basis: { control, records: new Set() }, retryKey: null })),
  );
  await markNextSpan(gate.db, gate.ledger.head.size);
}

/** Runs SQL as an administrator of the database could, with the guards turned off. */
export function behindTheGuards({ gate }, statement) {
  return gate.db.transaction().execute(async (db) => {
    await sql`set local session_replication_role = replica`.execute(db);
    return sql.raw(statement).execute(db);
  });
}

/** Copies these tables. What it returns runs `check` on a database that SQL has altered, and then puts them back. */
export async function alterer(server, tables) {
  const each = (statementFor) => tables.map(statementFor).join(";");
  await behindTheGuards(
    server,
    `create schema kept; ${each((table) => `create table kept.${table} as table ${table}`)}`,
  );
  return async function altered(statement, check = () => verifyLive(server)) {
    await behindTheGuards(server, statement);
    try {
      return await check();
    } finally {
      await behindTheGuards(
        server,
        each((table) => `delete from ${table}; insert into ${table} table kept.${table}`),
      );
    }
  };
}
