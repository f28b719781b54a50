import { posix } from "node:path";
import { isExact, type Word } from "../syntax/word.ts";
import { readInside } from "./inside.ts";
import type { Call } from "./usage.ts";

const MAX_GUESSES = 4;

/**
 * A program that the reader does not know may run its arguments. So wherever they could start a command, the
 * consequences of that command count too. No list of wrappers could be whole. With `inTexts`, one argument may hold
 * a whole command.
 */
export function readWrapped(call: Call, isProgram: (name: string) => boolean, inTexts: boolean = true): void {
  const { shell, scope, words } = call;
  if (scope.guessed) return;
  const starts = (word: Word, index: number): boolean => {
    const [first = "", second] = word.text.split(" ", 2);
    if (!isExact(word) || word.text.startsWith("-")) return false;
    if (/^\.{1,2}\/.*\.sh$/.test(first)) return true;
    // A name alone is as likely to be a topic or a package, and a sentence may start with any word.
    const hasArguments = second === undefined ? index < words.length - 1 : inTexts;
    return hasArguments && isProgram(posix.basename(first));
  };
  const guesses = [...words.entries()].filter(([index, word]) => starts(word, index)).slice(0, MAX_GUESSES);
  for (const [index, { text }] of guesses) {
    const inner = { ...scope, guessed: true };
    readInside(call, undefined, () =>
      text.includes(" ") ? shell.script(text, inner) : shell.run(words.slice(index), inner),
    );
  }
}
