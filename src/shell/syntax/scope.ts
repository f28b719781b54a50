import type { Disk } from "../disk.ts";
import { DIGITS, isNumeric, unknown, type Word } from "./word.ts";

const MAX_DIRECTORIES = 8;

/** What is known of a shell at one point of a script. Never changed in place. */
export type Scope = {
  /** Every directory that the shell could be in, since a `cd` may fail. Null is one that cannot be told. */
  directories: readonly (string | null)[];
  /** Only the variables that the script itself has set. */
  variables: ReadonlyMap<string, Word>;
  input?: Stream | undefined;
  /** In a function or a trap, which runs wherever the shell is by then. */
  later?: boolean;
  /** The functions that may be defined. Each reads its body, for a call with these arguments. */
  functions?: ReadonlyMap<string, (scope: Scope, words: readonly Word[]) => Exit>;
  /** In the body of a function, at one of its calls. */
  called?: boolean;
  /** Among the arguments of a program that may or may not run them. */
  guessed?: boolean;
  /** Where a path leads through links, if its text does not tell. */
  leads: Disk["leads"];
};

/** What a command prints, as far as that is known: its lines, or the whole text of a here-document. */
export type Stream = {
  lines?: readonly Word[];
  text?: string | undefined;
  /** Each line starts with a number or a hash, and then this. */
  numberedBy?: ":" | " ";
};

/** The shell after a command has succeeded, and after it has failed. Null where the script cannot go on. */
export type Exit = { ok: Scope | null; failed: Scope | null; output?: Stream | undefined };

/** Stands for the working directory in a list of changed variables. */
export const DIRECTORY = ".";

export function unchanged(scope: Scope, output?: Stream): Exit {
  return { ok: scope, failed: scope, output };
}

export function withVariable(scope: Scope, name: string, value: Word): Scope {
  return { ...scope, variables: new Map(scope.variables).set(name, value) };
}

export function withDirectories(scope: Scope, directories: readonly (string | null)[]): Scope {
  const distinct = [...new Set(directories)];
  return { ...scope, directories: distinct.length > MAX_DIRECTORIES ? [null] : distinct };
}

/** What holds whichever of two ways the script came. */
export function either(one: Scope | null, other: Scope | null): Scope | null {
  if (one === null || other === null || one === other) return one ?? other;
  const merged = withDirectories(one, [...one.directories, ...other.directories]);
  if (one.variables === other.variables) return merged;
  const names = [...one.variables.keys(), ...other.variables.keys()];
  const differing = names.filter((name) => one.variables.get(name) !== other.variables.get(name));
  const isNumber = (name: string): boolean => holdsNumber(one, name) && holdsNumber(other, name);
  return forget(merged, differing, isNumber);
}

export function holdsNumber({ variables }: Scope, name: string): boolean {
  const value = variables.get(name);
  return value !== undefined && isNumeric(value);
}

export function forget(scope: Scope, names: readonly string[], isNumber?: (name: string) => boolean): Scope {
  if (names.length === 0) return scope;
  const variables = new Map(scope.variables);
  for (const name of names)
    if (name !== DIRECTORY) variables.set(name, isNumber?.(name) ? DIGITS : unknown(`$${name}`));
  return { ...scope, variables, directories: names.includes(DIRECTORY) ? [null] : scope.directories };
}
