// What cut a request or a grant short.
import type { Reading } from "./authority.ts";
import type { Ending } from "./links.ts";

const RIVAL = "another request for the same work took its place";

const CAUSES: Record<Ending["type"], string> = {
  "approval.revoked": "it was revoked",
  "grant.revoked": "it was revoked",
  "task.reworked": "its task was sent back",
  "approval.voted": RIVAL,
  "decision.made": RIVAL,
};

/** Words to follow "until". Undefined if nothing did. */
export function endingOf(id: string, { links, time }: Reading): string | undefined {
  const ending = links.ending(id);
  return ending && `${CAUSES[ending.type]} at ${time(ending.at)}`;
}
