import { sql } from "kysely";
import type { Digests } from "../../model/decision.ts";
import { isJsonObject, type Json } from "../../model/json.ts";
import { type FieldChange, jsonChanges } from "../../model/json-changes.ts";
import type { Operation } from "../../model/operation.ts";
import { type HiddenChange, holdsMarker } from "../../model/redaction-marker.ts";
import { ownerOf, type Session } from "../../model/session.ts";
import type { Db } from "../../store/tables.ts";

/** What an approver is shown of a request. What has been erased is null, and is left out of a comparison. */
export type Shown = { session: Session; operation: Operation | null; goal: string | null; digests: Digests };

export type ShownChange = FieldChange & { hidden?: HiddenChange };

/** Every field in which one request differs from another, by its dotted path. */
export function changesBetween(before: Shown, after: Shown): ShownChange[] {
  const bothKept = before.operation !== null && after.operation !== null;
  const fields = ({ session, operation, goal }: Shown): Json => {
    const { goalDigest, ...contract } = session.contract;
    return {
      ...ownerOf(session),
      conversation: session.conversation,
      caller: session.principal.caller,
      account: session.principal.account,
      parents: session.delegation,
      ...contract,
      goal: goal ?? goalDigest,
      ...(bothKept && operation),
    };
  };
  const changes: ShownChange[] = jsonChanges(fields(before), fields(after), keysToShow);
  // Two values that differ only in a secret read the same once it is replaced. Their digests tell.
  const addIfHidden = (field: string, digest: (shown: Shown) => string | null, read: (shown: Shown) => Json): void => {
    if (digest(before) === digest(after)) return;
    const [old, current] = [read(before), read(after)];
    const isTold = changes.some((change) => change.field.split(".")[0] === field);
    changes.push(
      ...(isTold
        ? markedAlike(field, old, current)
        : [{ field, before: old, after: current, hidden: "CHANGED" as const }]),
    );
  };
  addIfHidden(
    "goal",
    ({ session }) => session.contract.goalDigest,
    ({ goal }) => goal,
  );
  addIfHidden(
    "targets",
    ({ digests }) => digests.targets,
    ({ operation }) => operation?.targets ?? null,
  );
  if (before.operation?.action === after.operation?.action)
    addIfHidden(
      "params",
      ({ digests }) => digests.fingerprint,
      ({ operation }) => operation?.params ?? null,
    );
  addIfHidden(
    "snapshot",
    ({ digests }) => digests.snapshot,
    ({ operation }) => operation?.snapshot ?? null,
  );
  return changes;
}

/** Once something beside them has changed, no digest speaks for the fields that hold a marker. */
function markedAlike(field: string, before: Json, after: Json): ShownChange[] {
  if (isJsonObject(before) && isJsonObject(after))
    return Object.entries(after).flatMap(([key, value]) => markedAlike(`${field}.${key}`, before[key] ?? null, value));
  const text = JSON.stringify(after);
  return text === JSON.stringify(before) && holdsMarker(text)
    ? [{ field, before, after, hidden: "MAY_HAVE_CHANGED" }]
    : [];
}

export function hasOtherAccount(one: Session, other: Session): boolean {
  const differs = (field: "provider" | "id" | "organization"): boolean =>
    one.principal.account?.[field] !== other.principal.account?.[field];
  return differs("provider") || differs("id") || differs("organization");
}

/** For each of these requests, the last one before it that the same agent made in its task. */
export function findRequestsBefore(db: Db, ids: string[]): Promise<{ id: string; before: string | null }[]> {
  const before = sql<string | null>`(select p.id from approvals p
    where p.task = t.task and p.project = t.project and p.agent = t.agent and p.index < t.index
    order by p.index desc limit 1)`;
  return db
    .selectFrom("approvals as t")
    .select(["id", before.as("before")])
    .where("id", "in", ids)
    .execute();
}

/** A key that is null on one side and absent on the other would show no difference as a field of its own. */
function keysToShow(old: Map<string, Json>, current: Map<string, Json>): string[] | null {
  const keys = [...new Set([...old.keys(), ...current.keys()])];
  return keys.some((key) => old.has(key) !== current.has(key) && (old.get(key) ?? current.get(key)) == null)
    ? null
    : keys;
}
