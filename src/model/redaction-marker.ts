/** Two texts that hold a marker may read the same and have differed. */
export function holdsMarker(text: string): boolean {
  return /\[REDACTED:[\w-]+\]/.test(text);
}

/** What is said of a field that reads the same in two requests, because a secret was replaced or content erased. */
export const HIDDEN_CHANGES = {
  CHANGED: "It changed, in a secret or erased part that cannot be shown.",
  MAY_HAVE_CHANGED: "It holds a secret, which may have changed.",
};

export type HiddenChange = keyof typeof HIDDEN_CHANGES;
