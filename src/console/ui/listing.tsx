import { diffLines } from "diff";
import { memo, type ReactNode } from "react";
import { holdsMarker } from "../../model/redaction-marker.ts";
import { highlightedLines, type Language } from "./highlight.tsx";
import { plural, revealed } from "./text.tsx";

type Kind = "same" | "added" | "removed" | "note" | "faulty";

type Line = { kind: Kind; number: number | null; content: ReactNode };

const SIGNS: Record<Kind, string> = { same: "", added: "+", removed: "−", note: "", faulty: "" };

/** Lines are laid out a block at a time, as they come into view, so that a very long text stays whole and usable. */
const BLOCK_LINES = 500;

const DIFF_TIMEOUT_MS = 500;

function Lines({ lines, isDiff = false }: { lines: Line[]; isDiff?: boolean }): ReactNode {
  const starts = Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, block) => block * BLOCK_LINES);
  return (
    <div className={isDiff ? "listing diff" : "listing"}>
      {starts.map((start) => (
        <div key={start} className={start > 0 ? "later" : undefined}>
          {lines.slice(start, start + BLOCK_LINES).map(({ kind, number, content }, position) => (
            <div key={position} className={`line ${kind}`} data-number={number} data-sign={SIGNS[kind]}>
              <code>{content}</code>
            </div>
          ))}
        </div>
      ))}
    </div>
  );
}

type ListingProps = { text: string; language?: Language; faultyLine?: number | null };

/** The whole of a text, with long lines wrapped and each line numbered. */
export const Listing = memo(function Listing({ text, language, faultyLine }: ListingProps): ReactNode {
  const contents = highlightedLines(text.replace(/\n$/, ""), language);
  const kindOf = (number: number): Kind => (number === faultyLine ? "faulty" : "same");
  return <Lines lines={contents.map((content, index) => ({ kind: kindOf(index + 1), number: index + 1, content }))} />;
});

/** With `context`, unchanged lines further than that from a change are counted and not shown. */
type DiffProps = { before: string; after: string; context?: number };

export const Diff = memo(function Diff({ before, after, context }: DiffProps): ReactNode {
  const changes = diffLines(before, after, { timeout: DIFF_TIMEOUT_MS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const endsDiffer = before !== "" && after !== "" && before.endsWith("\n") !== after.endsWith("\n");
  let number = 0;
  const lines = changes.flatMap(({ value, added, removed }, position): Line[] => {
    const kind = added ? "added" : removed ? "removed" : "same";
    const run = linesOf(value).map(
      (line): Line => ({ kind, number: removed ? null : ++number, content: revealed(line, "\t") }),
    );
    if (kind !== "same") return endsDiffer && !value.endsWith("\n") ? [...run, note("No line break at the end")] : run;
    // Two secrets leave the same marker, so such a line is never drawn or counted as unchanged.
    if (holdsMarker(value)) {
      const texts = linesOf(value);
      return run.flatMap((line, at): Line[] =>
        holdsMarker(texts[at] ?? "")
          ? [
              { ...line, kind: "removed", number: null },
              { ...line, kind: "added" },
              note("The secret in this line may have changed"),
            ]
          : [line],
      );
    }
    if (context === undefined) return run;
    const [head, tail] = [position === 0 ? 0 : context, position === changes.length - 1 ? 0 : context];
    const skipped = run.length - head - tail;
    return skipped < 2 ? run : run.toSpliced(head, skipped, note(plural(skipped, "unchanged line")));
  });
  return <Lines lines={lines} isDiff />;
});

/** A patch as it was written, with its added and removed lines marked. Its own signs stay in the text. */
export const Patch = memo(function Patch({ text }: { text: string }): ReactNode {
  const kindOf = (line: string): Kind => (line.startsWith("+") ? "added" : line.startsWith("-") ? "removed" : "same");
  const lines = linesOf(text).map((line, index) => ({
    kind: kindOf(line),
    number: index + 1,
    content: revealed(line, "\t"),
  }));
  return <Lines lines={lines} />;
});

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

function note(content: string): Line {
  return { kind: "note", number: null, content };
}
