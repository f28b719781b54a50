import { basename, isAbsolute, resolve } from "node:path";
import { type Command, type CommandArgument, forEachChild, parse, type SyntaxNode } from "unbash";

/** A word's value, or undefined when only running the shell would tell. */
export type Literal = string | undefined;

/** One program that a shell command starts, with wrappers such as `env` and `sh -c` taken off. */
export type ListedCommand = { words: Literal[]; directory: Literal };

export type Listing = {
  commands: ListedCommand[];
  /** The names of the variables that it sets anywhere. */
  variables: string[];
  /** Whether it redirects to or from a file. */
  usesFiles: boolean;
};

type Scope = { directory: Literal };

const SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);
const WRAPPERS = new Set("env sudo doas command exec time timeout nice nohup setsid stdbuf xargs find".split(" "));
const PLAIN_PARTS = new Set(["Literal", "SingleQuoted", "AnsiCQuoted"]);
const BRANCHING = new Set(["If", "Case", "For", "ArithmeticFor", "While", "Select", "Function"]);
const SUBSHELLS = new Set(["Subshell", "CommandExpansion", "ProcessSubstitution", "Coproc"]);

/** Follows `cd` as far as the text alone decides it. What may run is the server's question, not this one's. */
export function listCommands(source: string, cwd: string, home: Literal): Listing {
  const listing: Listing = { commands: [], variables: [], usesFiles: false };

  const visit = (node: SyntaxNode, scope: Scope): void => {
    const before = scope.directory;
    if (node.type === "Assignment") listing.variables.push(node.name);
    if (node.type === "Redirect" && !/^(.&\d|[<>&|]+\/dev\/null)$/.test(node.operator + node.target?.text)) {
      listing.usesFiles = true;
    }

    if (node.type === "AndOr") {
      let certain = before;
      for (const [index, each] of node.commands.entries()) {
        if (node.operators[index - 1] === "||" && scope.directory !== certain) scope.directory = undefined;
        visit(each, scope);
        if (index === 0) certain = scope.directory;
        else if (node.operators[index - 1] === "||" && scope.directory !== certain) scope.directory = undefined;
      }
      if (scope.directory !== certain) scope.directory = undefined;
    } else if (BRANCHING.has(node.type)) {
      // Which `cd` runs, and how often, is not known. One anywhere in here puts all of it in doubt.
      const first = listing.commands.length;
      forEachChild(node, (child) => visit(child, scope));
      if (scope.directory !== before) scope.directory = undefined;
      if (scope.directory !== before || node.type === "Function") {
        for (const command of listing.commands.slice(first)) command.directory = undefined;
      }
    } else {
      const forks =
        SUBSHELLS.has(node.type) ||
        (node.type === "Pipeline" && node.commands.length > 1) ||
        (node.type === "Statement" && node.background === true);
      forEachChild(node, (child) => visit(child, forks ? { directory: before } : scope));
      if (node.type === "Command" && node.name !== undefined) {
        const words = [node.name, ...node.args].map((word) => literalOf(word, home));
        add(words, node, scope);
      }
    }
  };

  const add = (words: Literal[], node: Command, scope: Scope): void => {
    const [name, ...args] = words;
    const program = basename(name ?? "");
    if (program === "builtin" || (program === "command" && args[0] === "cd")) {
      add(args, node, scope);
    } else if (WRAPPERS.has(program)) {
      const at = args.findIndex(
        (word) => word !== undefined && (basename(word) === "git" || SHELLS.has(basename(word))),
      );
      const own = at < 0 ? args : args.slice(0, at);
      listing.variables.push(...own.flatMap((word) => word?.match(/^(\w+)=/)?.[1] ?? []));
      // xargs and find supply words of their own, and the others can be told to change directory.
      const isOpaque = /^(xargs|find)$/.test(program) || own.some((word) => /^(-[CD]|--chdir|xargs$)/.test(word ?? ""));
      if (at < 0) listing.commands.push({ words, directory: scope.directory });
      else add(args.slice(at), node, { directory: isOpaque ? undefined : scope.directory });
    } else {
      listing.commands.push({ words, directory: scope.directory });
      if (program === "cd" || program === "pushd") scope.directory = destination(args, scope.directory, home);
      else if (program === "popd") scope.directory = undefined;
      else if (program === "eval") visit(parse(node.args.map(roughText).join(" ")), scope);
      else if (SHELLS.has(program)) visit(parse(scriptOf(node)), { ...scope });
    }
  };

  visit(parse(source), { directory: cwd });
  return listing;
}

function literalOf(word: CommandArgument, home: Literal): Literal {
  if (word.type === "Assignment") return word.text;
  const parts = (word.parts ?? []).flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]));
  if (!parts.every((part) => PLAIN_PARTS.has(part.type))) return undefined;
  if (!word.text.startsWith("~")) return word.value;
  return home !== undefined && /^~(\/|$)/.test(word.text) ? home + word.value.slice(1) : undefined;
}

/** With its expansions left in, so that parsing it again finds them. */
function roughText(word: CommandArgument): string {
  return word.type === "Assignment" ? word.text : word.value;
}

/** The script that a shell is given after `-c`, or else on its input. */
function scriptOf({ args, redirects }: Command): string {
  const words = args.map(roughText);
  const flag = words.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  if (flag >= 0) return words.slice(flag + 1).find((word) => !word.startsWith("-")) ?? "";
  const input = redirects.findLast((redirect) => redirect.type !== "Redirect");
  return (input?.type === "HereDoc" ? input.body.text : input?.target?.value) ?? "";
}

function destination(args: Literal[], from: Literal, home: Literal): Literal {
  const operands = args.filter((word) => word !== "--" && word !== "-L");
  const target = operands.length === 0 ? home : operands[0];
  if (target === undefined || /^[-+]/.test(target)) return undefined;
  if (isAbsolute(target)) return resolve(target);
  return from === undefined ? undefined : resolve(from, target);
}
