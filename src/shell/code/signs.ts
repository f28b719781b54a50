/** What one language's reader finds. */
export type Shown = {
  /** As a clause: it uses the network or another process, deletes, or builds the names that it uses. */
  doubt: string | undefined;
  /** What it imports that is not known to only compute. It may be the project's own. */
  modules: string[];
  /** The variables of the environment that it reads. */
  variables: string[];
  strings: string[];
  opensFiles: boolean;
  writesFiles: boolean;
};

/** The words of a list that is written over several lines. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** What each expression is a sign of, as a clause. */
export type Signs = readonly [meaning: string, sign: RegExp][];

export function firstSign(signs: Signs, code: string): string | undefined {
  for (const [meaning, sign] of signs) {
    const found = sign.exec(code)?.[0];
    if (found !== undefined) return `${meaning} (${found.trim().slice(0, 40)})`;
  }
  return undefined;
}

export function captures(pattern: RegExp, text: string): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match.slice(1).find((each) => each !== undefined) ?? []);
}
