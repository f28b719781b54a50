// What each kind of entry is. A new kind does not compile until it has a row here, and then until the code that is
// named beside each of its traits handles it.
import type { Entry, EventType } from "./events.ts";

/** What it does to its record, in the words of OCSF. */
export type Activity = "Create" | "Update" | "Delete" | "Other";

type Trait =
  | "control" // It changes what servers cache, so it moves the head's control counter.
  | "task" // It belongs to a task: audit/search/facets.ts finds it, and api/schema/audit-timeline.ts shows it.
  | "judged" // Its content holds a policy's input and verdict: audit/verify/replay.ts evaluates it again.
  | "news"; // It may bear on an approval: webhooks/news.ts tells of it.

const TRAITS = {
  "key.created": ["Create"],
  "key.renewed": ["Update", "control"],
  "key.revoked": ["Update", "control"],
  "key.refused": ["Other"],
  "person.signed_in": ["Other"],
  "person.removed": ["Delete", "control"],
  "person.restored": ["Update", "control"],
  "account.refused": ["Other"],
  "session.opened": ["Create", "task"],
  "session.closed": ["Update", "task", "control"],
  "decision.made": ["Other", "task", "judged", "news"],
  "decision.replayed": ["Other", "task", "judged"],
  "approval.voted": ["Update", "task", "news"],
  "approval.rejected": ["Update", "task", "news"],
  "approval.revoked": ["Update", "task", "news"],
  "task.reworked": ["Update", "task"],
  "grant.issued": ["Create", "task"],
  "grant.revoked": ["Update", "task"],
  "mark.set": ["Create", "task", "control"],
  "mark.cleared": ["Update", "task", "control"],
  "freeze.set": ["Create", "control"],
  "freeze.lifted": ["Update", "control"],
  "policy.published": ["Create"],
  "policy.proposed": ["Create"],
  "policy.withdrawn": ["Update"],
  "policy.activated": ["Update", "control"],
  "content.erased": ["Delete"],
  "signer.rotated": ["Update"],
  "invocation.recorded": ["Other", "task", "judged"],
} satisfies Record<EventType, [Activity, ...Trait[]]>;

export type TypeWith<T extends Trait> = {
  [K in EventType]: T extends (typeof TRAITS)[K][number] ? K : never;
}[EventType];

/** A map, because an entry from a damaged database may have any type. */
const ROWS = new Map<string, [Activity, ...Trait[]]>(Object.entries(TRAITS));

export function hasTrait<T extends Trait>(entry: Entry, trait: T): entry is Extract<Entry, { type: TypeWith<T> }> {
  return ROWS.get(entry.type)?.includes(trait) ?? false;
}

export function activityOf(type: EventType): Activity {
  return ROWS.get(type)?.[0] ?? "Update";
}
