import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../model/errors.ts";
import { readOrCreateSecret } from "../store/secret-file.ts";
import type { Db } from "../store/tables.ts";
import { generateSigningKey, parseSigningKey, type Signer } from "./note.ts";

/** The data directory's signing key. One is made only for a ledger that is still empty. */
export async function loadSigner(dataDir: string, db: Db): Promise<Signer> {
  const path = join(dataDir, "signing.key");
  const { size } = await db.selectFrom("ledger_head").select("size").executeTakeFirstOrThrow();
  if (size > 0 && !existsSync(path)) {
    throw new SetupError(`The database holds a ledger, but ${path} is missing. Copy it from the server that made it.`);
  }
  const name = `throughline/${randomBytes(8).toString("hex")}`;
  const signer = parseSigningKey(readOrCreateSecret(path, () => generateSigningKey(name)));
  if (!signer) throw new SetupError(`${path} is not a signing key. Restore it from a backup.`);
  return signer;
}
