import type { ReactNode } from "react";
import { hidden } from "../../model/visible.ts";

/** A run of one hidden character. A longer one would overflow the stack of the regular expression. */
const RUN = new RegExp(`(${hidden().source})\\1{0,9999}`, "gu");

/**
 * Text with each character that could hide, move or disguise it drawn as its code point. `kept` holds the white space
 * that the surrounding layout shows for what it is.
 */
export function revealed(text: string, kept: string = ""): ReactNode[] {
  const nodes: ReactNode[] = [];
  let end = 0;
  for (const { 0: run, 1: character = "", index } of text.matchAll(RUN)) {
    if (kept.includes(character)) continue;
    const count = run.length / character.length;
    nodes.push(
      text.slice(end, index),
      <mark
        key={index}
        className={`hidden-character ${"\n\t".includes(character) ? "plain" : "bad"}`}
        title="A character that is otherwise invisible"
      >
        {nameOf(character)}
        {count > 1 && `×${count}`}
      </mark>,
    );
    end = index + run.length;
  }
  return [...nodes, text.slice(end)];
}

export function hasHidden(text: string): boolean {
  return text.replace(/\r?\n|\t/g, "").search(hidden()) !== -1;
}

function nameOf(character: string): string {
  const short = { "\n": "LF", "\r": "CR", "\t": "TAB" }[character];
  return short ?? `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** A name or a sentence that somebody else wrote. */
export function Text({ children }: { children: string }): ReactNode {
  return <bdi className="text">{revealed(children)}</bdi>;
}

/** The same, for text of several lines. */
export function Prose({ children }: { children: string }): ReactNode {
  return <bdi className="text">{revealed(children, "\n\t")}</bdi>;
}

/** A value that a program reads. It is drawn left to right in the order of its characters, whatever their script. */
export function Bold({ children }: { children: string }): ReactNode {
  return (
    <b>
      <Text>{children}</Text>
    </b>
  );
}

export function Code({ children }: { children: string }): ReactNode {
  return <code>{revealed(children)}</code>;
}

export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
