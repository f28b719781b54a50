// A list is drawn from the tables, so a row that was deleted or altered is simply not in it. This starts from the ledger.
import { sql } from "kysely";
import type { Gate } from "../gate/gate.ts";
import { requirePermission } from "../identity/access.ts";
import type { Credential } from "../model/principal.ts";
import { type Page, parseIndex } from "../store/paging.ts";
import { mayReadEntry } from "./integrity.ts";
import { ENTRIES } from "./search/facets.ts";
import { findRows, type Period } from "./search/search.ts";
import { checkEntries, withSnapshot } from "./signed.ts";
import { indexesIn } from "./stored.ts";
import { Problems } from "./verify/problems.ts";

export type Stretch = { entries: number; problems: Problems };

export const MAX_STRETCH_ENTRIES = 1_000;

/** A page that holds one stretch: the period's newest entries before the cursor. */
export async function checkStretch(
  gate: Gate,
  credential: Credential,
  { since, until, after }: Period & { after?: string | null | undefined },
): Promise<Page<Stretch>> {
  requirePermission(credential, "AUDIT");
  return withSnapshot(gate, async (snapshot) => {
    const { db, tree } = snapshot;
    const window = { start: 0, end: after == null ? tree.size : Math.min(parseIndex("after", after), tree.size) };
    const search = { list: ENTRIES, criteria: [], since, until };
    const rows = await findRows(db, search, window, "desc", MAX_STRETCH_ENTRIES + 1, sql`t.index`);
    const newest = rows[0]?.index;
    if (newest === undefined) return { edges: [], hasNextPage: false };
    // An entry that is missing has no time, so the stretch takes in every index up to the period's open ends.
    const end = until == null || after != null ? window.end : newest + 1;
    const first = since == null && rows.length <= MAX_STRETCH_ENTRIES ? 0 : (rows.at(-1)?.index ?? 0);
    const start = Math.max(first, end - MAX_STRETCH_ENTRIES);

    const problems = new Problems();
    for (const [index, { entry, problems: found }] of await checkEntries(snapshot, indexesIn({ start, end }))) {
      if (found.length === 0) continue;
      const isOpen = entry === null || mayReadEntry(credential, entry);
      problems.add(index, isOpen ? found.join(" ") : `The tables do not agree with entry ${index}.`);
    }
    return { edges: [{ cursor: String(start), node: { entries: end - start, problems } }], hasNextPage: start > first };
  });
}
