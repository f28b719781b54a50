// The entries that bear on a report's rows. The tables only say where to look: what belongs to what is read from
// entries that have been proved.
import { sql } from "kysely";
import type { Entry, EventType } from "../../../model/events.ts";
import { grouped } from "../../../model/grouped.ts";
import { decisionIdOf, receiptIdOf } from "../../../model/ids.ts";
import type { Db } from "../../../store/tables.ts";

export type Decided = Entry<"decision.made">;

export type Run = Entry<"invocation.recorded">;

export type Voted = Entry<"approval.voted" | "approval.rejected" | "approval.revoked">;

const ENDINGS = ["approval.revoked", "grant.revoked", "task.reworked", "approval.voted", "decision.made"] as const;

export type Ending = Entry<(typeof ENDINGS)[number]>;

export type Links = {
  decision(receipt: string): Decided | undefined;
  request(approval: string): Decided | undefined;
  isSpent(approval: string): boolean;
  /** Oldest first. */
  votes(approval: string): Voted[];
  grant(id: string): Entry<"grant.issued"> | undefined;
  /** What cut a request, its grant or a standing grant short. */
  ending(id: string): Ending | undefined;
  firstRun(receipt: string): Run | undefined;
};

/** The indexes, below `size`, of the requests, votes, spends, grants, endings, decisions and first runs of these. */
export async function findLinked(db: Db, entries: (Decided | Run)[], size: number): Promise<number[]> {
  if (entries.length === 0) return [];
  const decisions = ofType(entries, "decision.made");
  const approvals = decisions.flatMap(({ request, spend }) => request?.id ?? spend?.approval ?? []);
  const grants = decisions.flatMap(({ decision }) => decision.standingGrants);
  const held = ofType(entries, "invocation.recorded").flatMap(({ invocation }) => invocation.receipt ?? []);
  const receipts = [...held, ...decisions.map(({ decision }) => receiptIdOf(decision.id))];
  const { rows } = await sql<{ index: number }>`select index from (
      select index from approvals where id = any(${approvals})
      union select index from votes where approval_id = any(${approvals})
      union select index from spends where approval_id = any(${approvals}) and use = 1
      union select index from standing_grants where id = any(${grants})
      union select changed_index from approvals where id = any(${approvals}) and status = 'STALE'
      union select index from mentions where kind = 'grant.revoked' and subject = any(${grants})
      union select r.index from standing_grants g join reworks r using (project, task)
        where g.id = any(${grants}) and r.at = g.revoked_at
      union select index from decisions where id = any(${held.map(decisionIdOf)})
      union select (select min(index + 0) from invocations where claimed_receipt_id = receipt and receipt_id is not null)
        from unnest(${receipts}::text[]) receipt
    ) linked where index < ${size}`.execute(db);
  return rows.map(({ index }) => index);
}

export function linksAmong(proved: Entry[]): Links {
  const entries = proved.toSorted((one, other) => one.index - other.index);
  const decisions = ofType(entries, "decision.made");
  const allowed = grouped(decisions, ({ decision }) => receiptIdOf(decision.id));
  const requests = grouped(decisions, ({ request }) => request?.id);
  const spends = grouped(decisions, ({ spend }) => spend?.approval);
  const voted = ofType(entries, "approval.voted", "approval.rejected", "approval.revoked");
  const votes = grouped(voted, ({ approval }) => approval);
  const grants = grouped(ofType(entries, "grant.issued"), ({ grant }) => grant.id);
  const runs = grouped(ofType(entries, "invocation.recorded"), ({ invocation }) => invocation.receipt);
  const ended = ofType(entries, ...ENDINGS).flatMap((entry) => endedBy(entry).map((id) => ({ id, entry })));
  const endings = grouped(ended, ({ id }) => id);
  return {
    decision: (receipt) => allowed.get(receipt)?.[0],
    request: (approval) => requests.get(approval)?.[0],
    isSpent: (approval) => spends.has(approval),
    votes: (approval) => votes.get(approval) ?? [],
    grant: (id) => grants.get(id)?.[0],
    ending: (id) => endings.get(id)?.[0]?.entry,
    firstRun: (receipt) => runs.get(receipt)?.[0],
  };
}

function endedBy(entry: Ending): string[] {
  switch (entry.type) {
    case "approval.revoked":
      return [entry.approval];
    case "grant.revoked":
      return [entry.grant];
    case "task.reworked":
      return [...entry.stales, ...entry.standingGrants];
    case "approval.voted":
      return entry.grant?.stales ?? [];
    case "decision.made":
      return entry.spend?.stales ?? [];
  }
}

export function ofType<Type extends EventType>(entries: Entry[], ...types: Type[]): Entry<Type>[] {
  return entries.filter((entry): entry is Entry & Entry<Type> => types.includes(entry.type as Type));
}
