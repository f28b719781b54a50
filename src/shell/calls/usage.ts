import type { Part } from "../part.ts";
import type { Exit, Scope } from "../syntax/scope.ts";
import type { Shell } from "../syntax/shell.ts";
import type { Word } from "../syntax/word.ts";

/**
 * What an operand is. `path` is text that is read if it looks like a path, `edit` is text that is written if it does,
 * `pattern` is a first operand that an option such as `-e` can supply instead, `create` is a new name with no content,
 * and `command` starts a command that the program runs.
 */
export type OperandRole = "text" | "pattern" | "package" | "command" | PathRole;

type PathRole = "path" | "edit" | "list" | "read" | "write" | "create" | "delete";

/** Options that take a value, by what the value is. `empties` is an output directory that is cleared first, and `value` is for the program's handler. */
const VALUE_ROLES = [
  "text",
  "pattern",
  "patternFile",
  "list",
  "read",
  "write",
  "empties",
  "directory",
  "package",
  "packageList",
  "unsafeValue",
  "value",
] as const;

/**
 * Options that take none. `unsafe` ones run another program or reach further than the command seems to.
 * `inspects` ones keep a formatter from writing. `mode` ones matter to the handler, and are listed so that their abbreviations are recognised.
 */
const FLAG_ROLES = ["flag", "tree", "edits", "inspects", "discards", "unsafe", "mode"] as const;

export type OptionRole = (typeof VALUE_ROLES)[number] | (typeof FLAG_ROLES)[number];

/** How a program takes its arguments. Each option role holds a list of options, separated by spaces. */
export type Usage = { [role in OptionRole]?: string } & {
  /** What running it amounts to; unknown if absent. A subcommand with none of its own inherits only `outward`. */
  nature?: Part["nature"];
  /** It is `local` when this fits its leading operands, joined by spaces. */
  localWhen?: RegExp;
  /** It is `outward` when this fits its arguments, joined by spaces, whatever else is said. */
  outwardWhen?: RegExp | undefined;
  /** It is not known to be `local` when this fits its arguments, since they can make it run other code. */
  unknownWhen?: RegExp;
  /** Whether no value of the arguments that are not known could make a consequence. */
  harmlessWith?: (call: Call) => boolean;
  /** The roles of the operands in order, separated by spaces. The last one repeats. */
  operands?: string;
  /** With no path among its operands, it works on the current directory. */
  here?: boolean;
  /** It always descends into directories. */
  recursive?: boolean;
  /** It acts only on what its arguments name, so the directory that it runs in does not matter. */
  anywhere?: boolean;
  /** No argument can make it do anything, so arguments that are not known are harmless. */
  inert?: boolean;
  /** `-abc` is one option, not three. */
  longOptions?: boolean;
  /** A short option whose value is optional, and so is the rest of its word. */
  attached?: string;
  /** Options end at the first operand, and one that is not listed is in doubt, since it may take a value. */
  leading?: boolean;
  /** The first operand is a subcommand. With "shared", this program's options are accepted after it as well. */
  subcommands?: "own" | "shared";
  /** The first operand says what it does, and this is what it does with none. */
  verb?: string;
  /** The verbs that lose work for good. */
  discardingVerbs?: string;
  /** Returns a doubt that the roles cannot express. */
  check?: (call: Call) => string | undefined;
  /** Takes the place of the operands' roles. */
  handle?: (call: Call) => Exit | undefined;
};

export type CompiledUsage = Usage & { roles: ReadonlyMap<string, OptionRole>; operandRoles: readonly OperandRole[] };

/** Keys are program names separated by commas, each perhaps with its subcommand: "git diff, git log". */
export type UsageTable = Record<string, Usage>;

/** `role` is absent for an option that the table does not list. */
export type Option = { name: string; role?: OptionRole | undefined; value?: Word | undefined };

export type Arguments = {
  options: Option[];
  operands: Word[];
  /** How many operands came before `--`, if there was one. */
  separator?: number;
  /** How many operands came before the first option that is not listed, which may take the next as its value. */
  certain?: number;
  /** An argument that is not known, or an option that is not listed, could change what the others mean. */
  unclear?: string;
};

/** One run of a program, with its arguments sorted out. */
export type Call = Arguments & {
  shell: Shell;
  scope: Scope;
  usage: CompiledUsage;
  /** The program and its subcommands. */
  name: string[];
  /** The options that came before the last subcommand. */
  leading?: Option[];
  /** The arguments that follow the name, as they came. */
  words: readonly Word[];
  line: string;
};

export function takesValue(role: OptionRole): boolean {
  return (VALUE_ROLES as readonly string[]).includes(role);
}

export function compileUsage(usage: Usage, parent?: CompiledUsage): CompiledUsage {
  const roles = new Map(parent?.subcommands === "shared" ? parent.roles : []);
  for (const role of [...VALUE_ROLES, ...FLAG_ROLES]) {
    for (const option of usage[role]?.split(" ") ?? []) roles.set(option, role);
  }
  const operandRoles = (usage.operands ?? "path").split(" ") as OperandRole[];
  const nature = parent?.nature === "outward" ? parent.nature : undefined;
  return { longOptions: parent?.longOptions ?? false, nature, ...usage, roles, operandRoles };
}

export type Usages = Pick<ReadonlyMap<string, CompiledUsage>, "get" | "has">;

/** An entry is compiled when it is first asked for, since a hook starts afresh for each call and needs only a few. */
export function compileTables(tables: readonly UsageTable[]): Usages {
  const [written, compiled] = [new Map<string, Usage>(), new Map<string, CompiledUsage>()];
  for (const [names, usage] of tables.flatMap((table) => Object.entries(table))) {
    for (const name of names.split(", ")) {
      if (written.has(name)) throw new Error(`${name} is described twice`);
      written.set(name, usage);
    }
  }
  const get = (name: string): CompiledUsage | undefined => {
    const usage = written.get(name);
    if (usage !== undefined && !compiled.has(name)) {
      compiled.set(name, compileUsage(usage, get(name.split(" ").slice(0, -1).join(" "))));
    }
    return compiled.get(name);
  };
  return { get, has: (name) => written.has(name) };
}
