import { readFileSync } from "node:fs";
import { authenticate } from "../gate/access/authenticate.ts";
import { createSignInLink } from "../gate/access/sign-ins.ts";
import { adminKeyPath } from "../store/data-dir.ts";
import type { RunningServer } from "./server.ts";

/** A sign-in link for the data directory's admin key. Null where that key has been removed or revoked. */
export async function adminLink({ gate, dataDir }: RunningServer): Promise<string | null> {
  try {
    const key = readFileSync(adminKeyPath(dataDir), "utf8").trim();
    const credential = await authenticate(gate, await gate.views.fresh(), `Bearer ${key}`);
    return (await createSignInLink(gate, credential)).url;
  } catch (error) {
    gate.log.debug({ error }, "No sign-in link could be made for the admin key.");
    return null;
  }
}
