import type { Selector } from "../../../policy/selector.ts";

export const EFFECTS = ["deny", "ask", "allow"] as const;

export type Effect = (typeof EFFECTS)[number];

/** What becomes of one entry: a selector, with any way in which it acts otherwise, or the reason that there is none. */
export type Carried = { selector: Selector; note?: string | undefined } | { reason: string };
