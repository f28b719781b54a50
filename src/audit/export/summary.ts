// An entry as one flat record, for tools that want columns.
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import type { Comment } from "../../gate/decide/state.ts";
import { parseEntry } from "../../ledger/read.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Entry } from "../../model/events.ts";
import { receiptIdOf } from "../../model/ids.ts";
import type { Json } from "../../model/json.ts";
import { personField } from "../../model/person.ts";
import type { Principal } from "../../model/principal.ts";
import { type Owner, ownerOf } from "../../model/session.ts";
import type { Db } from "../../store/tables.ts";
import type { Stored } from "../stored.ts";

type Names =
  | keyof Owner
  | "id"
  | "session"
  | "provider"
  | "account"
  | "action"
  | "outcome"
  | "approval"
  | "receipt"
  | "operation"
  | "policy"
  | "comment";

type Columns = Partial<Record<Names, string | null | undefined>> & {
  codes?: string[];
  targets?: string[] | undefined;
  params?: Json | undefined;
};

export type Summary = Columns &
  Pick<Entry, "index" | "at" | "type" | "actor" | "person" | "via"> & { erased: boolean; entry: Entry };

const VOTES = { "approval.voted": "APPROVE", "approval.rejected": "REJECT", "approval.revoked": "REVOKE" };

/** With `whole`, every entry of that range must be there: these formats carry no proof that could show one. */
export async function* summaries(
  db: Db,
  batches: AsyncIterable<Stored[]>,
  whole: { start: number; end: number } | null,
): AsyncGenerator<Summary[]> {
  let next = whole?.start ?? 0;
  const gap = (): Error =>
    new ThroughlineError("UNAVAILABLE", `The database lacks entry ${next}. Run \`throughline audit verify --live\`.`);
  for await (const batch of batches) {
    const found = batch.map((stored) => {
      if (whole && stored.index !== next) throw gap();
      next += 1;
      return summaryOf(stored);
    });
    yield await withOwnersOfVotes(db, found);
  }
  if (whole && next < whole.end) throw gap();
}

export function summaryOf(stored: Stored): Summary {
  const entry = parseEntry(stored);
  const { index, at, type, actor } = entry;
  const content = JSON.parse(stored.content ?? "{}") as Partial<DecisionContent & Comment>;
  const { targets, params } = content.input?.operation ?? {};
  const free = { targets, params, comment: content.comment ?? content.justification };
  const erased = entry.content !== null && stored.content === null;
  return {
    index,
    at,
    type,
    actor,
    ...personField(entry),
    ...(entry.via && { via: entry.via }),
    ...columnsOf(entry),
    ...free,
    erased,
    entry,
  };
}

function accountOf({ account }: Principal): Columns {
  return { provider: account?.provider, account: account?.id };
}

export function columnsOf(entry: Entry): Columns {
  switch (entry.type) {
    case "decision.made": {
      const { id, owner, principal, session, action, outcome, codes, approval, operation, policy } = entry.decision;
      const receipt = outcome === "ALLOW" ? receiptIdOf(id) : null;
      const who = { ...owner, ...accountOf(principal), session };
      return { id, ...who, action, outcome, codes, approval, receipt, operation, policy };
    }
    case "invocation.recorded": {
      const { principal, name, result, binding, codes, claimedSession, claimedReceipt, ...rest } = entry.invocation;
      return { ...rest, ...accountOf(principal), action: name, outcome: result, codes: [binding, ...codes] };
    }
    case "session.opened": {
      const { session } = entry;
      return { id: session.id, session: session.id, ...ownerOf(session), ...accountOf(session.principal) };
    }
    case "session.closed":
      return { id: entry.session, session: entry.session };
    case "decision.replayed":
      return { id: entry.decision, outcome: "ALLOW", receipt: receiptIdOf(entry.decision), policy: entry.policy };
    case "approval.voted":
    case "approval.rejected":
    case "approval.revoked":
      return { id: entry.approval, approval: entry.approval, outcome: VOTES[entry.type] };
    case "grant.issued": {
      const { id, project, agent, role, task, sessionId, action } = entry.grant;
      return { id, project, agent, role, task, session: sessionId, action, policy: entry.policy };
    }
    case "grant.revoked":
      return { id: entry.grant };
    case "mark.set": {
      const { id, sessionId, name, decision } = entry.mark;
      return { id, ...ownerOf(entry.mark), session: sessionId, action: name, receipt: receiptIdOf(decision) };
    }
    case "mark.cleared":
      return { id: entry.mark };
    case "task.reworked":
      return { project: entry.project, task: entry.task };
    case "account.refused":
      return { project: entry.project, provider: entry.provider, account: entry.account, outcome: "DENY" };
    case "key.created":
      return { id: entry.key.id };
    case "key.renewed":
    case "key.revoked":
      return { id: entry.key };
    case "key.refused":
      return { id: entry.key, outcome: "DENY", codes: [entry.cause] };
    case "person.removed":
    case "person.restored":
      return { id: entry.name };
    case "freeze.set":
      return { id: entry.freeze.id, project: entry.freeze.project, agent: entry.freeze.agent };
    case "freeze.lifted":
      return { id: entry.freeze };
    case "policy.published":
      return { policy: entry.revision.id };
    case "policy.proposed":
    case "policy.activated":
      return { policy: entry.revision };
    default:
      entry.type satisfies "person.signed_in" | "policy.withdrawn" | "content.erased" | "signer.rotated";
      return {};
  }
}

async function withOwnersOfVotes(db: Db, found: Summary[]): Promise<Summary[]> {
  const ids = found.flatMap(({ type, approval }) => (type in VOTES && approval) || []);
  if (ids.length === 0) return found;
  const rows = await db
    .selectFrom("approvals")
    .select(["id", "project", "agent", "role", "task", "thread", "action"])
    .where("id", "in", ids)
    .execute();
  const asked = new Map(rows.map((row) => [row.id, row]));
  return found.map((summary) =>
    summary.type in VOTES ? { ...summary, ...asked.get(summary.approval as string) } : summary,
  );
}
