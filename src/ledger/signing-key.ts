import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { messageOf, SetupError } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { readOrCreateSecret } from "../store/secret-file.ts";
import type { Db } from "../store/tables.ts";
import { generateSigningKey, parseSigningKey, type Signer } from "./note.ts";

export const KEY_FILE = "signing.key";
export const NEXT_KEY_FILE = "signing.next.key";

/** The keys in a data directory. They are read again on demand, because another server may rotate them. */
export type Keyring = {
  /** The next key, if there is one, and then the current one. */
  read(): Signer[];
  /** The next key, which is made if there is none yet. */
  prepare(name: string): Signer;
  /** For a key that has signed a committed head. If it is the next key, it takes the place of the retired one. */
  adopt(signer: Signer): void;
};

/** A key is made only for a ledger that is still empty. */
export async function loadKeyring(dataDir: string, db: Db, log: Log): Promise<Keyring> {
  const path = join(dataDir, KEY_FILE);
  const { size } = await db.selectFrom("ledger_head").select("size").executeTakeFirstOrThrow();
  if (size > 0 && !existsSync(path)) {
    throw new SetupError(`The database holds a ledger, but ${path} is missing. Copy it from the server that made it.`);
  }
  readOrCreateKey(path, `throughline/${randomBytes(8).toString("hex")}`);
  const nextPath = join(dataDir, NEXT_KEY_FILE);
  return {
    // In this order a rename between the two reads cannot hide the new key.
    read: () => [nextPath, path].flatMap((each) => readKey(each) ?? []),
    prepare: (name) => readOrCreateKey(nextPath, name),
    adopt({ verifierKey }) {
      if (readKey(nextPath)?.verifierKey !== verifierKey) return;
      try {
        renameSync(nextPath, path);
      } catch (error) {
        if (existsSync(nextPath)) log.warn(`${path} is retired. Move ${nextPath} over it: ${messageOf(error)}`);
      }
    },
  };
}

function readOrCreateKey(path: string, name: string): Signer {
  const signer = parseSigningKey(readOrCreateSecret(path, () => generateSigningKey(name)));
  if (!signer) throw new SetupError(`${path} is not a signing key. Restore it from a backup.`);
  return signer;
}

/** Null for a file that is missing, unreadable or no key. */
export function readKey(path: string): Signer | null {
  try {
    return parseSigningKey(readFileSync(path, "utf8").trim());
  } catch {
    return null;
  }
}
