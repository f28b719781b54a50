import { ThroughlineError } from "../model/errors.ts";
import type { Db, Tables } from "../store/tables.ts";
import { EMPTY_TREE, rootOf, splitHashes, type Tree } from "./merkle.ts";
import { openCheckpoint, type Signer, signCheckpoint } from "./note.ts";
import type { Keyring } from "./signing-key.ts";

/** The ledger's latest state. `control` counts the entries that put a server's caches out of date. */
export type Head = Tree & { readonly checkpoint: string; readonly control: number; readonly signer: Signer };

export function signHead(tree: Tree, control: number, signer: Signer): Head {
  const { size, frontier } = tree;
  return { size, frontier, control, signer, checkpoint: signCheckpoint({ size, root: rootOf(frontier) }, signer) };
}

/** Reads the head, and refuses one that no key of ours signed or that is behind one seen before the read began. */
export async function readHead(db: Db, keys: Keyring, seen: Head | undefined, lock: boolean): Promise<Head> {
  const row = await db
    .selectFrom("ledger_head")
    .select(["size", "frontier", "checkpoint", "control"])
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
  return head;
}

function headByKeyOnDisk(row: Tables["ledger_head"], keys: Keyring): Head | undefined {
  // The current key comes first, since any key would sign an empty ledger.
  const [head] = keys
    .read()
    .toReversed()
    .flatMap((signer) => signedHead(row, signer, undefined) ?? []);
  if (head) keys.adopt(head.signer);
  return head;
}

function signedHead(row: Tables["ledger_head"], signer: Signer, seen: Head | undefined): Head | null {
  const { size, checkpoint, control } = row;
  if (checkpoint === null) return size === 0 ? signHead(EMPTY_TREE, control, signer) : null;
  if (checkpoint === seen?.checkpoint && size === seen.size) return { ...seen, control };
  const frontier = splitHashes(row.frontier);
  const signed = openCheckpoint(checkpoint, signer);
  // The root alone would also fit a frontier whose subtrees had been folded together.
  const subtrees = size.toString(2).replaceAll("0", "").length;
  const fits = signed?.size === size && frontier.length === subtrees && signed.root.equals(rootOf(frontier));
  return fits ? { size, frontier, checkpoint, control, signer } : null;
}

function refusal(problem: string, remedy = ""): ThroughlineError {
  return new ThroughlineError("UNAVAILABLE", `${problem}, so this server will not extend it.${remedy}`);
}
