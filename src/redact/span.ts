// An approver sees only the redacted text, so a secret here is one word that a shell gives no meaning to: never a
// blank, an operator, an expansion or a path. Where a word could be either a secret or an argument, it stays visible.
import { isOpaque, looksGenerated } from "./look.ts";

export type Span = {
  start: number;
  end: number;
  kind: string;
  /** It is a secret by its own shape, wherever it stands. */
  certain?: boolean;
  /** Where its quotes close, if that is further on. Only the shell reader can tell that all of it is one value. */
  quotedEnd?: number;
};

/** It stops before `@host.name`, which says where something goes. */
const WORD = /(?![.#~@=-])(?:[\w.+=%^!#*~/-]|@(?![\w-]{1,63}[.:])){1,4096}/y;
const QUOTED: Record<string, RegExp> = { "'": /[^'\n]{3,256}(?=')/y, '"': /[^"$`\\\n]{3,256}(?=")/y };

/** The word that starts here. `id:secret` is one. */
export function wordAt(text: string, start: number): string {
  const word = matchAt(WORD, text, start);
  const second = word && text[start + word.length] === ":" ? matchAt(WORD, text, start + word.length + 1) : "";
  return looksGenerated(second) ? `${word}:${second}` : word;
}

/** The value that starts here, within `quote`, as a secret. It is empty if only the reader could vouch for it. */
export function secretAt(text: string, start: number, kind: string, quote: string = ""): Span | undefined {
  const word = wordAt(text, start);
  const quoted = QUOTED[quote] ? matchAt(QUOTED[quote], text, start) : "";
  const isSecret = isOpaque(word) && !/[([]/.test(text[start + word.length] ?? "");
  const span = { start, end: isSecret ? start + word.length : start, kind };
  if (quoted.length > word.length && !/^[/~.]|^\$[A-Za-z_{(][\w}]*$|:\/\//.test(quoted)) {
    return { ...span, quotedEnd: start + quoted.length };
  }
  return isSecret ? span : undefined;
}

function matchAt(expression: RegExp, text: string, start: number): string {
  expression.lastIndex = start;
  return expression.exec(text)?.[0] ?? "";
}

/** In order, with those that overlap made one. */
export function disjoint(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = merged.at(-1);
    if (!last || (span.start >= last.end && span.start > last.start)) merged.push({ ...span });
    else {
      last.end = Math.max(last.end, span.end);
      if (span.start === last.start && span.quotedEnd) last.quotedEnd = span.quotedEnd;
    }
  }
  return merged;
}
