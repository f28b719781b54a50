// Finds the programs of programs.ts wherever they are written: behind `docker exec` or `ssh`, in a Makefile, in prose.
// The shell reader follows none of those, and gives no positions. It has the last word, in confirm.ts.
import { PAIR, SECRET_USAGES, type SecretUsage } from "./programs.ts";
import { type Span, secretAt } from "./span.ts";
import { takesOperands } from "./surroundings.ts";

type Word = { text: string; start: number };

const PROGRAM = new RegExp(String.raw`(?<![\w.-])(?:${[...SECRET_USAGES.keys()].join("|")})(?![\w.:/-])`);
/** A word with its quotes, or what ends a command. */
const TOKEN = /\\\r?\n|((?:[^\s;&|()<>'"`\\]+|\\[^\r\n]|'[^'\n]*'|"[^"\n]*"){1,256}|<<<)|(\|\||[;&|()`\n<>])/g;
const MAX_NESTING = 2;

export function findArguments(text: string, spans: Span[]): void {
  scan(text, { text, start: 0 }, 0, spans);
}

function scan(whole: string, part: Word, depth: number, spans: Span[]): void {
  if (!PROGRAM.test(part.text)) return;
  let words: Word[] = [];
  let piped: Word[] = [];
  for (const { 1: text, 2: end, index } of `${part.text}\n`.matchAll(TOKEN)) {
    if (text !== undefined) {
      const word = { text, start: part.start + index };
      words.push(word);
      const quote = depth < MAX_NESTING && text.includes(" ") ? text.search(/["']/) : -1;
      if (quote >= 0) scan(whole, { text: text.slice(quote + 1, -1), start: word.start + quote + 1 }, depth + 1, spans);
    } else if (end !== undefined) {
      inCommand(whole, words, piped, spans);
      [piped, words] = [end === "|" ? words : [], []];
    }
  }
}

function inCommand(whole: string, words: Word[], piped: Word[], spans: Span[]): void {
  const seen = new Set<string>();
  for (const [position, { text }] of words.entries()) {
    const program = text.slice(text.lastIndexOf("/") + 1);
    const usages = SECRET_USAGES.get(program);
    if (!usages || seen.has(program)) continue;
    seen.add(program);
    const leading = words.slice(Math.max(0, position - 8), position).filter((word) => word.text !== "--");
    if (takesOperands(`${leading.map((word) => word.text.slice(-64)).join(" ")} `)) continue;
    const rest = words.slice(position + 1);
    for (const usage of usages) {
      for (const [word, offset, after] of valuesOf(usage, rest, piped)) {
        const span = secretIn(whole, word, offset, after, usage.kind);
        if (span) spans.push(span);
      }
    }
  }
}

/** A word, where its value starts, and what must lead up to the secret in it. */
type Value = [word: Word, offset: number, after: RegExp | undefined];

function* valuesOf(usage: SecretUsage, words: Word[], piped: Word[]): Generator<Value> {
  const { command, options, joined, after, operand, pairs, input } = usage;
  const texts = words.map(({ text }) => text);
  if (!command.slice(1).every((each) => texts.includes(each))) return;

  for (const [position, word] of words.entries()) {
    const next = words[position + 1];
    const isInput = input && word.text === "<<<";
    const option = [...options, ...joined].find((each) =>
      word.text.startsWith(each.startsWith("--") ? `${each}=` : each),
    );
    if (next && (isInput || options.includes(word.text))) yield [next, 0, after];
    else if (option && /^--|^-\w$/.test(option))
      yield [word, option.length + (word.text[option.length] === "=" ? 1 : 0), after];
    else if (pairs && !word.text.startsWith("-")) yield [word, 0, PAIR];
    else continue;
    // What follows is the command that it runs, with options of its own.
    if (command[0] === "sshpass") return;
  }

  const start = Math.max(-1, ...command.slice(1).map((each) => (each.startsWith("-") ? -1 : texts.indexOf(each))));
  const operands = words.slice(start + 1).filter(({ text }) => !text.startsWith("-"));
  const secret = operand && operands.at(operand > 0 ? operand - 1 : operand);
  if (secret && !(PAIR.test(secret.text) && !secret.text.endsWith("="))) yield [secret, 0, after];

  const echoed = piped.at(-1);
  if (input && echoed && piped.length <= 3 && /^(?:echo|printf)$/.test(piped[0]?.text ?? "") && piped.length > 1)
    yield [echoed, 0, after];
}

function secretIn(
  whole: string,
  word: Word,
  offset: number,
  after: RegExp | undefined,
  kind: string,
): Span | undefined {
  let [start, quote] = [offset, ""];
  const skipQuote = (): void => {
    const found = /^\\?["']/.exec(word.text.slice(start, start + 2))?.[0];
    if (found) [start, quote] = [start + found.length, found];
  };
  skipQuote();
  if (after) {
    const lead = after.exec(word.text.slice(start, start + 130));
    if (!lead) return undefined;
    start += lead[0].length;
    if (!quote) skipQuote();
  }
  return secretAt(whole, word.start + start, kind, quote);
}
