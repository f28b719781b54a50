// How servers learn which of their cached records have changed. Each change moves the head's control counter, and the
// head lists the records that its latest moves touched.
import { sha256 } from "../model/digest.ts";
import type { Entry } from "../model/events.ts";
import type { TypeWith } from "../model/traits.ts";

export type Move = [control: number, records: string[]];

/** `moves` is oldest first. */
export type Control = { readonly control: number; readonly moves: readonly Move[] };

/** The cached records that an answer rests on, each as it was at this value of the counter or later. */
export type Basis = { readonly control: number; readonly records: Set<string> };

/** A server reads the head at least once a second, and one that has fallen further behind forgets everything. */
const MAX_MOVES = 32;
const EVERYTHING = "*";

/** The names of cached records. */
export const RECORDS = {
  freezes: "freezes",
  policy: "policy",
  removed: "removed",
  key: (id: string): string => `key ${id}`,
  session: (id: string): string => `session ${id}`,
  marks: (project: string, conversation: string): string =>
    `marks ${sha256(`${project}\n${conversation}`).toString("base64")}`,
};

export function moved({ control, moves }: Control, entry: Extract<Entry, { type: TypeWith<"control"> }>): Control {
  return { control: control + 1, moves: [...moves.slice(1 - MAX_MOVES), [control + 1, recordsChangedBy(entry)]] };
}

/** Null when any record may have changed. */
export function changedSince(since: number, { control, moves }: Control): string[] | null {
  const later = moves.filter(([move]) => move > since);
  const records = later.flatMap(([, changed]) => changed);
  return later.length === control - since && !records.includes(EVERYTHING) ? records : null;
}

export function holds({ control, records }: Basis, now: Control): boolean {
  return control === now.control || changedSince(control, now)?.some((record) => records.has(record)) === false;
}

function recordsChangedBy(entry: Extract<Entry, { type: TypeWith<"control"> }>): string[] {
  switch (entry.type) {
    case "key.renewed":
    case "key.revoked":
      return [RECORDS.key(entry.key)];
    case "person.removed":
    case "person.restored":
      return [RECORDS.removed];
    case "session.closed":
      return [RECORDS.session(entry.session)];
    case "mark.set": {
      const { project, conversation, outermost } = entry.mark;
      return [...new Set([conversation, outermost])].map((each) => RECORDS.marks(project, each));
    }
    // It does not name its conversation, and a person clears one seldom.
    case "mark.cleared":
      return [EVERYTHING];
    case "freeze.set":
    case "freeze.lifted":
      return [RECORDS.freezes];
    case "policy.activated":
      return [RECORDS.policy];
  }
}
