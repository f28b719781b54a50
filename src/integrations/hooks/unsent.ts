// Outcomes that met an outage, kept for later hooks. Two of those may send the same one, and it counts once.
import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isTransient } from "../../client/retry.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { hooksDirectory, nameFor, readJsonObject, replaceFile } from "./local-files.ts";
import { leaveNotice } from "./notices.ts";
import { type Outcome, sendOutcome } from "./outcome.ts";
import { unrecorded } from "./replies.ts";
import type { Link } from "./session.ts";
import { quietly } from "./state.ts";

const KEEP_MS = 86_400_000;

/** A yes is kept beyond this. There are few, since none can be given while another is unsent. */
const MAX_KEPT = 200;

/** A key that has lapsed is mended by the next login or install. */
export function isWorthKeeping(error: unknown): boolean {
  return (error instanceof ThroughlineError && error.code === "UNAUTHENTICATED") || isTransient(error);
}

/** Whether it could be kept. */
export function keepUnsent(link: Link, outcome: Outcome): boolean {
  if (outcome.yes === undefined && unsentFiles(link, "").length >= MAX_KEPT) return false;
  const name = `${Date.now()}-${process.pid}-${nameFor(outcome.callId)}.${outcome.yes ? "yes" : "result"}`;
  return quietly(() => replaceFile(join(directoryOf(link), name), JSON.stringify(outcome)) ?? true) === true;
}

/** Oldest first, until the gate fails again. It throws only if that leaves a yes unsent. */
export async function sendUnsent(link: Link, only: "" | ".yes" = ""): Promise<void> {
  for (const file of unsentFiles(link, only)) {
    const outcome = quietly(() => readJsonObject(file)) as Outcome | undefined;
    if (outcome === undefined) continue;
    try {
      leaveNotice(link.host, link.env, await sendOutcome(link, outcome));
    } catch (error) {
      if (!isWorthKeeping(error)) leaveNotice(link.host, link.env, unrecorded(error));
      else if (outcome.yes !== undefined) throw error;
      else if (!file.endsWith(".yes") || !keepUnsent(link, outcome)) return;
    }
    rmSync(file, { force: true });
  }
}

function unsentFiles(link: Link, ending: string): string[] {
  const directory = directoryOf(link);
  return (quietly(() => readdirSync(directory)) ?? []).sort().flatMap((name) => {
    if (name.endsWith(".tmp") || !name.endsWith(ending)) return [];
    const file = join(directory, name);
    if (quietly(() => Date.now() - statSync(file).mtimeMs < KEEP_MS)) return [file];
    quietly(() => rmSync(file));
    return [];
  });
}

/** One for each installation and gate. The key has no part in it, since it may be replaced meanwhile. */
function directoryOf({ host, connection, env }: Link): string {
  return join(hooksDirectory(env), "unsent", nameFor(host.name, host.settingsDirectory(env), connection.url));
}
