import type { AndOr, Case, CompoundList, For, If, Pipeline, PipelineNode, Statement, TestExpression } from "unbash";
import { checkArithmetic, expandValue, expandWord, readSubstitutions } from "./expand.ts";
import { defineFunction } from "./functions.ts";
import { type Exit, either, forget, holdsNumber, type Scope, type Stream, unchanged } from "./scope.ts";
import { act, apart, assign, deeper, doubt, type Shell, spend } from "./shell.ts";
import { readCommand, redirect, withInput } from "./simple-command.ts";
import { DIGITS, unknown } from "./word.ts";

/** Reads every command of a list, whether or not it would be reached. */
export function walkList(shell: Shell, scope: Scope, statements: readonly Statement[]): Exit {
  let exit = unchanged(scope);
  let current = scope;
  for (const { command, background } of statements) {
    const before = current;
    exit = background ? inSubshell(shell, before, command) : walk(shell, before, command);
    current = after(exit) ?? before;
  }
  return statements.length === 1 ? exit : { ...exit, output: undefined };
}

type Node = PipelineNode | AndOr | CompoundList;

/** `for ((i = 0; i < n; i++))` */
const COUNTS = /^for ?\(\( ?(\w+) ?= ?\d+ ?; ?\1 ?[<>]=? ?([^;]{1,80}); ?\1(?:\+\+|--| ?[+-]= ?\d+) ?\)\)/;

function after({ ok, failed }: Exit): Scope | null {
  return either(ok, failed);
}

function inSubshell(shell: Shell, scope: Scope, node: Node): Exit {
  return unchanged(scope, apart(shell, () => walk(shell, scope, node)).output);
}

function walk(shell: Shell, scope: Scope, node: Node): Exit {
  // Most nodes copy the scope.
  spend(shell, (scope.variables.size + (scope.functions?.size ?? 0)) >> 4);
  return deeper(shell, () => walkNode(shell, scope, node));
}

function walkNode(shell: Shell, scope: Scope, node: Node): Exit {
  switch (node.type) {
    case "Command":
      return readCommand(shell, scope, node);
    case "CompoundList":
      return walkList(shell, scope, node.commands);
    case "AndOr":
      return walkAndOr(shell, scope, node);
    case "Pipeline":
      return walkPipeline(shell, scope, node);
    case "Redirected":
      return {
        ...withInput(walk(shell, redirect(shell, scope, node.redirects), node.command), scope),
        output: undefined,
      };
    case "Subshell":
      return inSubshell(shell, scope, node.body);
    case "BraceGroup":
      return walk(shell, scope, node.body);
    case "If":
      return walkIf(shell, scope, node);
    case "Case":
      return walkCase(shell, scope, node);
    case "For":
      return walkFor(shell, scope, node);
    case "While":
      return repeat(shell, scope, (start) => walk(shell, after(walk(shell, start, node.clause)) ?? start, node.body));
    case "TestCommand":
      walkTest(shell, scope, node.expression);
      act(shell, "shell.test");
      return unchanged(scope);
    case "ArithmeticCommand":
      checkArithmetic(shell, scope, node.body);
      readSubstitutions(shell, scope, node.body);
      act(shell, "shell.test");
      return unchanged(scope);
    case "Function":
      if (forksItself(node.name.value, node.body)) act(shell, "shell.forkbomb", node.name.value);
      return defineFunction(shell, scope, node.name.value, (start) => walk(shell, start, node.body));
    default:
      if (node.type === "ArithmeticFor") {
        const counter = COUNTS.exec(shell.source.slice(node.pos, node.body.pos));
        if (counter?.[1] !== undefined) {
          checkArithmetic(shell, scope, counter[2] ?? "");
          const name = counter[1];
          return repeat(shell, scope, (start) => walk(shell, assign(shell, start, name, DIGITS), node.body));
        }
      }
      doubt(shell, undefined, "it uses select, coproc or an arithmetic for loop");
      readSubstitutions(shell, scope, shell.source.slice(node.pos, node.body.pos));
      return inSubshell(shell, scope, node.body);
  }
}

function walkAndOr(shell: Shell, scope: Scope, { commands, operators }: AndOr): Exit {
  let exit: Exit = { ok: scope, failed: null };
  for (const [index, command] of commands.entries()) {
    const { ok, failed } = exit;
    if (operators[index - 1] === "||") {
      const next = walk(shell, failed ?? ok ?? scope, command);
      exit = { ok: either(ok, next.ok), failed: next.failed };
    } else {
      const next = walk(shell, ok ?? failed ?? scope, command);
      exit = { ok: next.ok, failed: either(failed, next.failed) };
    }
  }
  return exit;
}

function walkPipeline(shell: Shell, scope: Scope, { commands, operators, prefixes }: Pipeline): Exit {
  const last = commands.at(-1);
  if (last === undefined) return unchanged(scope);
  if (commands.length === 1) {
    const exit = walk(shell, scope, last);
    const negations = prefixes.filter(({ type }) => type === "Negation").length;
    return negations % 2 === 1 ? { ok: exit.failed, failed: exit.ok } : exit;
  }
  let input: Stream | undefined = scope.input;
  for (const [index, command] of commands.slice(0, -1).entries()) {
    const { output } = inSubshell(shell, { ...scope, input }, command);
    input = operators[index] === "|" ? output : undefined;
  }
  // zsh runs the last command in the current shell and bash does not, so what it changes is unknown afterwards.
  const mark = shell.changed.length;
  const { output } = walk(shell, { ...scope, input }, last);
  return unchanged(forget(scope, shell.changed.slice(mark)), output);
}

function walkIf(shell: Shell, scope: Scope, node: If): Exit {
  let untaken = scope;
  let end: Scope | null = null;
  for (const branch of [node, ...node.elif]) {
    const test = walk(shell, untaken, branch.clause);
    end = either(end, after(walk(shell, test.ok ?? untaken, branch.then)));
    untaken = test.failed ?? untaken;
  }
  end = either(end, node.else === undefined ? untaken : after(walk(shell, untaken, node.else)));
  return { ok: end, failed: end };
}

function walkCase(shell: Shell, scope: Scope, node: Case): Exit {
  expandValue(shell, scope, node.word);
  // `;&` falls through, so each branch may start where any earlier one ended.
  let current = scope;
  for (const item of node.items) {
    for (const word of item.pattern) expandValue(shell, current, word);
    current = either(current, after(walk(shell, current, item.body))) ?? current;
  }
  return unchanged(current);
}

function walkFor(shell: Shell, scope: Scope, { name, wordlist, body }: For): Exit {
  const words = wordlist?.flatMap((word) => expandWord(shell, scope, word)) ?? [];
  const areNumbers = words.length > 3 && words.every(({ text, known }) => known && /^\d+$/.test(text));
  const values = areNumbers ? [DIGITS] : words.length > 0 ? words : [unknown("$@")];
  return repeat(shell, scope, (start) => {
    for (const value of values) walk(shell, assign(shell, start, name.value, value), body);
  });
}

/** If a round changes anything, a second is read with those things unknown: that covers later rounds and `break`. */
function repeat(shell: Shell, scope: Scope, round: (start: Scope) => unknown): Exit {
  const mark = shell.changed.length;
  round(scope);
  const isCounter = (name: string): boolean => holdsNumber(scope, name) && !shell.worded.has(name);
  const later = (): Scope => forget(scope, shell.changed.slice(mark), isCounter);
  const { size } = shell.worded;
  if (shell.changed.length > mark) round(later());
  // What passed for a counter in that round may have stopped being one.
  if (shell.worded.size > size) round(forget(scope, shell.changed.slice(mark)));
  return unchanged(later());
}

function walkTest(shell: Shell, scope: Scope, expression: TestExpression): void {
  deeper(shell, () => {
    if (expression.type === "TestLogical") for (const operand of expression.operands) walkTest(shell, scope, operand);
    else if (expression.type === "TestNot") walkTest(shell, scope, expression.operand);
    else if (expression.type === "TestGroup") walkTest(shell, scope, expression.expression);
    else {
      for (const word of expression.type === "TestUnary" ? [expression.operand] : [expression.left, expression.right]) {
        const value = expandValue(shell, scope, word);
        if (/^-(?:eq|ne|lt|le|gt|ge|v|R)$/.test(expression.operator) && value.text !== DIGITS.text) {
          checkArithmetic(shell, scope, value.text);
        }
      }
    }
  });
}

function forksItself(name: string, body: Node): boolean {
  if (body.type !== "BraceGroup" && body.type !== "Subshell") return false;
  return body.body.commands.some(({ command, background }) => {
    const calls = command.type === "Pipeline" ? command.commands : background ? [command] : [];
    return calls.some((call) => call.type === "Command" && call.name?.value === name);
  });
}
