import type { Assignment, Command, Redirection } from "unbash";
import { describeWrite } from "../calls/written.ts";
import { checkArithmetic, expandValue, expandWord, readSubstitutions } from "./expand.ts";
import { type Exit, forget, type Scope, type Stream, unchanged } from "./scope.ts";
import { act, assign, doubt, READ, type Shell, spendOnText, touch, WRITE } from "./shell.ts";
import { isExact, literal, unknown, type Word, withText } from "./word.ts";

const OPENS_PARENTHESIS = /(?:[ \t]|\\\n)*\(/y;

/** Reads assignments, words and redirections, then hands the words to the program that they name. */
export function readCommand(shell: Shell, outer: Scope, command: Command): Exit {
  let scope = outer;
  // The parser drops a `(` that follows a program's name without reporting it.
  OPENS_PARENTHESIS.lastIndex = command.name?.end ?? shell.source.length;
  if (OPENS_PARENTHESIS.test(shell.source)) doubt(shell, undefined, "it does not parse as Bash (unexpected '(')");

  const words: Word[] = [];
  for (const argument of command.name === undefined ? command.args : [command.name, ...command.args]) {
    if (argument.type === "Word") {
      for (const word of expandWord(shell, scope, argument)) words.push(word);
    } else {
      const value = assignedValue(shell, scope, argument);
      words.push({ ...withText(value, `${argument.name}=${value.text}`), splits: false });
    }
  }

  let assigned = scope;
  for (const assignment of command.prefix) {
    if (assignment.type !== "Assignment") continue;
    const value = assignedValue(shell, assigned, assignment);
    // `IFS= read` changes how that one command splits a line, and nothing else.
    if (assignment.name === "IFS" && words[0]?.text === "read" && (value.text === "" || words.length > 2)) {
      if (value.text !== "") scope = { ...scope, input: splitBy(value, scope) };
      continue;
    }
    assigned = assign(shell, assigned, assignment.name, value);
  }
  if (words.length === 0) {
    redirect(shell, assigned, command.redirects);
    return unchanged(assigned);
  }

  // A prefix lasts for this command in bash and beyond it in other shells, so its variable is no longer known.
  const names = command.prefix.flatMap((prefix) => (prefix.type === "Assignment" ? [prefix.name] : []));
  const { input } = redirect(shell, scope, command.redirects);
  const inner = forget(scope, names);
  const start = input === scope.input ? inner : { ...inner, input };
  const called = isExact(words[0]) ? scope.functions?.get(words[0].text) : undefined;
  const exit = called?.(start, words.slice(1)) ?? shell.run(words, start);
  // A definition on a branch that was not taken leaves the name to a program.
  if (called !== undefined && !isCertain(shell, words[0]?.text ?? "")) shell.run(words, start);
  noteText(shell, scope, command.redirects, exit.output?.text);
  const mixesOutput = command.redirects.some(({ operator }) => operator.includes(">"));
  const onlyHidesErrors = command.redirects.every((each) => each.descriptor !== undefined && each.operator === ">");
  return withInput(mixesOutput && !onlyHidesErrors ? { ...exit, output: undefined } : exit, outer);
}

/** With `IFS=:`, `read` splits a numbered line where it would otherwise split at a blank. */
function splitBy({ text }: Word, { input }: Scope): Stream | undefined {
  return input?.numberedBy === text ? { numberedBy: " " } : undefined;
}

/** Defined at the start of a line or of the command, with no block left open before it. */
function isCertain(shell: Shell, name: string): boolean {
  const { source } = shell;
  spendOnText(shell, source);
  const before = source.slice(0, Math.max(0, source.search(new RegExp(`(?:function +${name}\\b|\\b${name} *\\(\\))`))));
  return (
    /(?:^|[\n;]) *$/.test(before.slice(-100)) &&
    !/\b(?:if|case|while|until|for|unset)\b|(?:&&|\|\|)\s*[{\n]/.test(before) &&
    !/\bunset\b/.test(source)
  );
}

/** `cat > x.sh <<E` leaves a file whose whole text is known. */
function noteText(shell: Shell, scope: Scope, redirections: readonly Redirection[], text: string | undefined): void {
  const [only, other] = redirections.filter(({ operator }) => operator.includes(">"));
  if (text === undefined || other !== undefined || only?.operator !== ">" || only.descriptor !== undefined) return;
  if (only.target !== undefined && !/\$\(|`/.test(only.target.text))
    describeWrite(shell, scope, expandValue(shell, scope, only.target), { text });
}

/** Puts back the standard input that held before a redirection. */
export function withInput(exit: Exit, { input }: Scope): Exit {
  const restore = (scope: Scope | null): Scope | null =>
    scope === null || scope.input === input ? scope : { ...scope, input };
  return { ...exit, ok: restore(exit.ok), failed: restore(exit.failed) };
}

function assignedValue(shell: Shell, scope: Scope, { name, value, append, index }: Assignment): Word {
  if (index !== undefined) {
    checkArithmetic(shell, scope, index.text);
    readSubstitutions(shell, scope, index.text);
  }
  if (value.type === "ArrayValue") {
    for (const element of value.elements) {
      if (element.text.startsWith("[")) checkArithmetic(shell, scope, element.text);
      expandWord(shell, scope, element);
    }
    return unknown("(...)");
  }
  const expanded = expandValue(shell, scope, value);
  return append || index !== undefined ? unknown(`$${name}${expanded.text}`) : expanded;
}

/** Reports the files that redirections open, and returns the scope with the standard input that they give. */
export function redirect(shell: Shell, scope: Scope, redirections: readonly Redirection[]): Scope {
  let { input } = scope;
  for (const redirection of redirections) {
    const { descriptor, operator } = redirection;
    if (descriptor?.type === "FileDescriptorVariable") doubt(shell, descriptor.name, "a redirection sets a variable");
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : operator.startsWith("<") ? 0 : 1;
    const text = readRedirection(shell, scope, redirection, number);
    if (number === 0) input = isExact(text) ? { text: text.text } : undefined;
  }
  return input === scope.input ? scope : { ...scope, input };
}

/** Returns the text of a here-document or here-string. */
function readRedirection(shell: Shell, scope: Scope, redirection: Redirection, descriptor: number): Word | undefined {
  if (redirection.type === "HereDoc") {
    const { text, parts } = redirection.body;
    if (redirection.delimiter?.quoted) return literal(text);
    if (parts === undefined && text.includes("\\")) return unknown(text);
    return expandValue(shell, scope, { text, parts, value: text });
  }
  if (redirection.target === undefined) return undefined;
  if (redirection.type === "HereString") return expandValue(shell, scope, redirection.target);

  for (const path of expandWord(shell, scope, redirection.target)) {
    if (redirection.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(path.text)) continue;
    if (path.text.startsWith("!") && redirection.operator.includes(">")) {
      doubt(shell, path.text, "zsh reads `>!` as one operator, and writes to the word after it");
    }
    if (/^\/dev\/(?:tcp|udp)\//.test(path.text)) act(shell, "net.send", path.text);
    // A file that is open on another descriptor can be opened again for writing through /dev/fd.
    else touch(shell, scope, redirection.operator === "<" && descriptor === 0 ? READ : WRITE, path);
    if (redirection.operator === "<>") touch(shell, scope, READ, path);
  }
  return undefined;
}
