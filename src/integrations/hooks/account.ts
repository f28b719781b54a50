import { createHmac, randomBytes } from "node:crypto";
import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Host, Identity } from "../hosts/host.ts";
import { hooksDirectory, readText, replaceFile } from "./local-files.ts";

export type Account = { provider: string; id: string; organization?: string | undefined };

/** The account that the host runs under at this moment. `spareSecret` keys a fingerprint where no file can be kept. */
export async function accountInUse(
  host: Host,
  start: string,
  spareSecret: string,
  env: NodeJS.ProcessEnv,
  told?: Identity,
): Promise<Account | undefined> {
  const identity = told ?? (await host.identity?.(start, env));
  if (identity === undefined) return undefined;
  if ("id" in identity) return { provider: host.provider, ...identity };
  // Keyed, so that a reader of the ledger cannot test a leaked or guessed key against it.
  const key = env.THROUGHLINE_FINGERPRINT_KEY || machineSecret(env) || spareSecret;
  const fingerprint = createHmac("sha256", key).update(identity.secret).digest("hex").slice(0, 32);
  return { provider: host.provider, id: `${identity.kind}:${fingerprint}` };
}

/** Apart from the gate's key, so that rotating that one changes no account. */
function machineSecret(env: NodeJS.ProcessEnv): string | undefined {
  const file = join(hooksDirectory(env), "fingerprint.key");
  const known = readText(file);
  if (known !== undefined) return known;
  const draft = `${file}.${process.pid}`;
  try {
    replaceFile(draft, randomBytes(32).toString("hex"));
    try {
      linkSync(draft, file);
    } finally {
      rmSync(draft);
    }
  } catch {
    // Another hook made it first, or the home cannot be written.
  }
  return readText(file);
}
