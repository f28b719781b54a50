import { sha256 } from "../model/digest.ts";
import type { EventType } from "../model/events.ts";

type Targeted = { targets: string[] };

const KEY_BYTES = 12;

/** What a target is searched by. A target itself may be of any length, and may hold a NUL. */
export function targetKey(target: string): string {
  return sha256(target).toString("hex", 0, KEY_BYTES);
}

/** The keys of the targets that a decision's operation and its parts name. Other content has none. */
export function targetKeysOf(type: EventType, content: object): string[] {
  if (type !== "decision.made") return [];
  const { operation, parts } = (content as { input: { operation: Targeted; parts: Targeted[] } }).input;
  return [...new Set([operation, ...parts].flatMap(({ targets }) => targets))].map(targetKey);
}
