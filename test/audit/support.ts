import { sql } from "kysely";
import { markNextSpan, SPAN } from "../../src/audit/search/marks.ts";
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

/** Appends entries that no list shows until the span is full, and marks it. */
export async function fillSpan({ gate }) {
  const { size, control } = await gate.ledger.refresh();
  const event = { type: "account.refused", provider: "filler", account: "filler", project: null };
  const drafts = Array.from({ length: SPAN - (size % SPAN) }, () => draftOf(event, "server", gate.now()));
  await Promise.all(drafts.map((draft) => gate.ledger.append(draft, { control, retryKey: null })));
  await markNextSpan(gate.db, gate.ledger.head.size);
}

/** Runs SQL as an administrator of the database could, with the guards turned off. */
export function behindTheGuards({ gate }, statement) {
  return gate.db.transaction().execute(async (db) => {
    await sql`set local session_replication_role = replica`.execute(db);
    return sql.raw(statement).execute(db);
  });
}
