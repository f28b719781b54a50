import { HASH_BYTES } from "../../ledger/merkle.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Entry } from "../../model/events.ts";
import { findBundle } from "../../policy/runtime/revisions.ts";
import type { Db } from "../../store/tables.ts";
import { type LineOf, toBase64 } from "../lines.ts";
import { revisionIn, type Stored } from "../stored.ts";

export function entryLine({ index, body, hashes, content, salt }: Stored, entry: Entry | null): LineOf<"entry"> {
  const line = { kind: "entry" as const, index, hash: toBase64(hashes.subarray(0, HASH_BYTES)), body };
  if (content !== null) return { ...line, salt: toBase64(salt as Buffer), content };
  return entry?.content ? { ...line, erased: true } : line;
}

/** The policies that these entries name, but for those in `sent`. One that is damaged is left out, which a verifier reports. */
export async function policyLines(db: Db, entries: (Entry | null)[], sent: Set<string>): Promise<LineOf<"policy">[]> {
  const lines: LineOf<"policy">[] = [];
  for (const entry of entries) {
    const revision = entry && revisionIn(entry);
    if (!revision || sent.has(revision)) continue;
    sent.add(revision);
    const bundle = await findBundle(db, revision).catch((error: unknown) => {
      if (!(error instanceof ThroughlineError)) throw error;
    });
    if (bundle)
      lines.push({ kind: "policy", revision, module: toBase64(Buffer.from(bundle.module)), settings: bundle.settings });
  }
  return lines;
}
