// What a command itself does to a file before it uses it. The disk cannot tell, since the command has yet to run.
import { relativeTo, resolvePath } from "../paths.ts";
import type { Scope } from "../syntax/scope.ts";
import { type Shell, spend, type Write } from "../syntax/shell.ts";
import type { Word } from "../syntax/word.ts";

export function pathsOf({ directories }: Scope, { text, known }: Word): string[] {
  return known ? directories.flatMap((cwd) => resolvePath(text, cwd) ?? []) : [];
}

/** Says more of the write to this path that was just reported. */
export function describeWrite({ writes }: Shell, scope: Scope, word: Word, facts: Omit<Write, "path">): void {
  for (const path of pathsOf(scope, word)) Object.assign(writes.findLast((each) => each.path === path) ?? {}, facts);
}

/** For a search through all of them, which is paid for. */
export function writesSoFar(shell: Shell): Write[] {
  spend(shell, shell.writes.reduce((length, { path }) => length + path.length + 32, 0) >> 11);
  return shell.writes;
}

/** Every write so far that may have reached the path. Any of them may have been the last, since each can fail. */
export function writesTo(shell: Shell, path: string): Write[] {
  const reaches = ({ path: written }: Write): boolean => {
    const [head = "", ...rest] = written.split(/[*?[\]]/);
    return rest.length === 0 ? written === path : path.startsWith(head) && path.endsWith(rest.at(-1) ?? "");
  };
  return writesSoFar(shell).filter(reaches);
}

/** What has been moved to this path or below it, and so goes when it is deleted. */
export function movedInto(shell: Shell, path: string): Word[] {
  const directory = path.replace(/\/[^/]*[*?[].*/s, "");
  return writesSoFar(shell).flatMap((each) =>
    relativeTo(directory, each.path) === undefined ? [] : (each.movedFrom ?? []),
  );
}
