import { sql } from "kysely";
import { ThroughlineError } from "../model/errors.ts";
import type { Db, Tables } from "../store/tables.ts";
import type { Control } from "./control.ts";
import { EMPTY_TREE, HASH_BYTES, rootOf, splitHashes, type Tree } from "./merkle.ts";
import { openCheckpoint, type Signer, signCheckpoint } from "./note.ts";
import type { Keyring } from "./signing-key.ts";

/** `at` is the latest time in any entry. */
type Marks = Control & { readonly at: string };

/** The ledger's latest state. */
export type Head = Tree & Marks & { readonly checkpoint: string; readonly signer: Signer };

type HeadRow = Omit<Tables["ledger_head"], "restored_at">;

export function signHead({ size, frontier }: Tree, { control, moves, at }: Marks, signer: Signer): Head {
  const checkpoint = signCheckpoint({ size, root: rootOf(frontier) }, signer);
  return { size, frontier, control, moves, at, signer, checkpoint };
}

/** Reads the head, and refuses one that no key of ours signed or that does not follow one seen before the read began. */
export async function readHead(db: Db, keys: Keyring, seen: Head | undefined, lock: boolean): Promise<Head> {
  const row = await db
    .selectFrom("ledger_head")
    .select(["size", "frontier", "checkpoint", "control", "moves", "latest_at"])
    .select(
      sql<Buffer | null>`case when checkpoint <> ${seen?.checkpoint ?? null}
        then (select hashes from entries where index = ${(seen?.size ?? 0) - 1}) end`.as("seen_hashes"),
    )
    .$if(lock, (query) => query.forUpdate())
    .executeTakeFirst();
  const head = row && ((seen && signedHead(row, seen.signer, seen)) ?? headByKeyOnDisk(row, keys));
  if (!head) {
    const remedy = " If the key was rotated, copy the new one into this server's data directory.";
    throw refusal("The ledger's head was not signed by this server's signing.key", remedy);
  }
  if (seen && (head.size < seen.size || head.control < seen.control)) {
    throw refusal(`The ledger has gone back from ${seen.size} entries to ${head.size}, as after a restore`);
  }
  // A ledger that went back and has grown again holds another entry where the last one seen was.
  const last = seen?.frontier.at(-1);
  if (last && row?.seen_hashes && !row.seen_hashes.subarray(-HASH_BYTES).equals(last)) {
    throw refusal(`The ledger has gone back from ${seen?.size} entries and been written again, as after a restore`);
  }
  return head;
}

function headByKeyOnDisk(row: HeadRow, keys: Keyring): Head | undefined {
  // The current key comes first, since any key would sign an empty ledger.
  const [head] = keys
    .read()
    .toReversed()
    .flatMap((signer) => signedHead(row, signer, undefined) ?? []);
  if (head) keys.adopt(head.signer);
  return head;
}

function signedHead(row: HeadRow, signer: Signer, seen: Head | undefined): Head | null {
  const { size, checkpoint, control, moves, latest_at: at } = row;
  if (checkpoint === null) return size === 0 ? signHead(EMPTY_TREE, { control, moves, at }, signer) : null;
  if (checkpoint === seen?.checkpoint && size === seen.size) return { ...seen, control, moves, at };
  const frontier = splitHashes(row.frontier);
  const signed = openCheckpoint(checkpoint, signer);
  // The root alone would also fit a frontier whose subtrees had been folded together.
  const subtrees = size.toString(2).replaceAll("0", "").length;
  const fits = signed?.size === size && frontier.length === subtrees && signed.root.equals(rootOf(frontier));
  return fits ? { size, frontier, checkpoint, control, moves, at, signer } : null;
}

function refusal(problem: string, remedy = ""): ThroughlineError {
  return new ThroughlineError("UNAVAILABLE", `${problem}, so this server will not extend it.${remedy}`);
}
