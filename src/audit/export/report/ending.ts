// What cut a request or a grant short.
import type { Ending, Links } from "./links.ts";

const RIVAL = "another request for the same work took its place";

const CAUSES: Record<Ending["type"], string> = {
  "approval.revoked": "it was revoked",
  "grant.revoked": "it was revoked",
  "task.reworked": "its task was sent back",
  "approval.voted": RIVAL,
  "decision.made": RIVAL,
};

/** Words to follow "until". Undefined if nothing did. */
export function endingOf(id: string, { links, time }: { links: Links; time(at: string): string }): string | undefined {
  const ending = links.ending(id);
  return ending && `${CAUSES[ending.type]} at ${time(ending.at)}`;
}
