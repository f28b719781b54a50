import type { Json } from "../../model/json.ts";
import { type FieldChange, jsonChanges } from "../../model/json-changes.ts";
import type { Operation } from "../../model/operation.ts";
import { ownerOf, type Session } from "../../model/session.ts";

/** What an approver is shown of a request. What has been erased is null, and is left out of a comparison. */
export type Shown = { session: Session; operation: Operation | null; goal: string | null; snapshotDigest: string };

/** Every field in which one request differs from another, by its dotted path. */
export function changesBetween(before: Shown, after: Shown): FieldChange[] {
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
  const changes = jsonChanges(fields(before), fields(after), keysToShow);
  // Two values that differ only in a secret read the same once it is replaced. Their digests tell.
  const addIfHidden = (field: string, differs: boolean, read: (shown: Shown) => Json): void => {
    if (!differs || changes.some((change) => change.field.split(".")[0] === field)) return;
    changes.push({ field, before: read(before), after: read(after) });
  };
  addIfHidden("goal", before.session.contract.goalDigest !== after.session.contract.goalDigest, ({ goal }) => goal);
  addIfHidden(
    "snapshot",
    before.snapshotDigest !== after.snapshotDigest,
    ({ operation }) => operation?.snapshot ?? null,
  );
  return changes;
}

/** A key that is null on one side and absent on the other would show no difference as a field of its own. */
function keysToShow(old: Map<string, Json>, current: Map<string, Json>): string[] | null {
  const keys = [...new Set([...old.keys(), ...current.keys()])];
  return keys.some((key) => old.has(key) !== current.has(key) && (old.get(key) ?? current.get(key)) == null)
    ? null
    : keys;
}
