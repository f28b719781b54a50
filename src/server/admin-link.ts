import { readFileSync } from "node:fs";
import { join } from "node:path";
import { authenticate } from "../gate/authenticate.ts";
import { createSignInLink } from "../gate/sign-ins.ts";
import type { RunningServer } from "./server.ts";

/** A sign-in link for the data directory's admin key. Null where that key has been removed or revoked. */
export async function adminLink({ gate, dataDir }: RunningServer): Promise<string | null> {
  try {
    const key = readFileSync(join(dataDir, "admin.key"), "utf8").trim();
    const credential = await authenticate(gate, await gate.views.fresh(), `Bearer ${key}`);
    return (await createSignInLink(gate, credential)).url;
  } catch (error) {
    gate.log.debug({ error }, "No sign-in link could be made for the admin key.");
    return null;
  }
}
