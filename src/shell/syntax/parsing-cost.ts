// The parser cannot be stopped once it has begun, so the most that a text could cost it is paid in advance.
import { type HereDoc, parse } from "unbash";
import { type Shell, spend } from "./shell.ts";

/** The parser follows no deeper nesting. */
const MAX_LEVELS = 256;
/** A level that is never closed is parsed to the end of the text, where any other is only scanned. */
const UNCLOSED_WEIGHT = 8;
const CHEAP_STEPS = 500;

const QUOTED_DELIMITER = /<<-?[ \t]{0,8}(?:'([^'\n]{1,200})'|"([^"\n]{1,200})"|\\(\w{1,200}))/g;
const STAND_IN = "\0";

export function payForParsing(shell: Shell, text: string): void {
  const steps = stepsFor(text, text.length);
  const outline = steps > CHEAP_STEPS && !text.includes(STAND_IN) ? withoutBodies(text) : undefined;
  if (outline === undefined || outline.delimiters.length === 0) {
    spend(shell, steps);
    return;
  }
  spend(shell, stepsFor(outline.code, outline.code.length));
  spend(shell, areBodies(outline) ? stepsFor(outline.code, text.length) : steps);
}

/** The parser goes over the text once more for each level of substitution, and each opening in the code may be one. */
function stepsFor(code: string, length: number): number {
  if (!/[$<>][({]|<</.test(code)) return length >> 7;
  const levels = Math.min(code.match(/[$<>]\(|<</g)?.length ?? 0, MAX_LEVELS);
  const unclosed = levels === 0 ? 0 : Math.min(levels, Math.max(0, code.split("(").length - code.split(")").length));
  return Math.floor((length * (1 + levels + expansionDepth(code) + unclosed * UNCLOSED_WEIGHT)) / 128);
}

/** Scripts hold too many `${…}` to take each for a level. */
function expansionDepth(code: string): number {
  let [depth, deepest] = [0, 0];
  for (const brace of code.match(/\$\{|\}/g) ?? []) {
    depth = brace === "}" ? Math.max(0, depth - 1) : depth + 1;
    deepest = Math.max(deepest, depth);
  }
  return Math.min(deepest, MAX_LEVELS);
}

type Outline = { code: string; delimiters: string[] };

/** Puts a numbered stand-in for what looks like the body of each quoted here-document, up to any line that could end it. */
function withoutBodies(text: string): Outline {
  const outline: Outline = { code: "", delimiters: [] };
  let kept = 0;
  QUOTED_DELIMITER.lastIndex = 0;
  for (let match = QUOTED_DELIMITER.exec(text); match !== null; match = QUOTED_DELIMITER.exec(text)) {
    const delimiter = match[1] ?? match[2] ?? match[3] ?? "";
    const start = text.indexOf("\n", match.index) + 1;
    if (start === 0) break;
    let end = start;
    while (end < text.length) {
      const next = text.indexOf("\n", end) + 1 || text.length;
      if (text.slice(end, next).trimStart().startsWith(delimiter.trimStart())) break;
      end = next;
    }
    outline.code += `${text.slice(kept, start)}${STAND_IN}${outline.delimiters.push(delimiter) - 1}\n`;
    kept = QUOTED_DELIMITER.lastIndex = end;
  }
  outline.code += text.slice(kept);
  return outline;
}

/** Whether the parser agrees with every guess. `<<'E'` can also stand in a string or a comment, with code after it. */
function areBodies({ code, delimiters }: Outline): boolean {
  const found = new Set<number>();
  // The parser makes its tree as it is asked for, and writing it out asks for all of it.
  JSON.stringify(parse(code), (_, node: unknown) => {
    if ((node as Partial<HereDoc> | undefined)?.type !== "HereDoc") return typeof node === "string" ? 0 : node;
    const { delimiter, body } = node as HereDoc;
    const position = body.text.startsWith(STAND_IN) ? Number.parseInt(body.text.slice(1), 10) : -1;
    if (delimiter?.quoted && delimiter.value === delimiters[position]) found.add(position);
    return 0;
  });
  return found.size === delimiters.length;
}
