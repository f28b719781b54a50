import type { Part } from "./part.ts";
import { relativeTo, resolvePath } from "./paths.ts";
import { isExact, type Word } from "./syntax/word.ts";

type Directories = readonly (string | null)[];

/** Every directory that a program could work in, and those that its unlisted options hint at. Null is one that cannot be told. */
export type Working = { known: Directories; hinted: Directories };

const NAMES_DIRECTORY =
  /^(-C|--?chdir|--cwd|--(?:project-|working-)?directory|--(?:terragrunt-)?working-dir)(?:=(.*))?$/s;

/** A part on a file works where that file is. Most others work in the workspace itself, and that is left unsaid. */
export function locate(part: Part, { known, hinted }: Working, workspace: string | null): Part {
  const directories = [...known, ...hinted];
  if (part.file || part.directories || directories.every((each) => each === workspace)) return part;
  return {
    ...part,
    directories: [...new Set(directories)].map((each) => each && (relativeTo(workspace, each) ?? each)),
  };
}

/** Where a program may work, going by options that its entry does not list and that commonly name a directory. */
export function hintedDirectories(
  words: readonly Word[],
  listed: { has(option: string): boolean },
  from: Directories,
): Directories {
  return words.flatMap((word, index) => {
    const [, option, attached] = NAMES_DIRECTORY.exec(word.text) ?? [];
    const value = attached === undefined ? words[index + 1] : { ...word, text: attached };
    if (option === undefined || listed.has(option) || value === undefined) return [];
    return from.map((cwd) => (isExact(value) ? resolvePath(value.text, cwd) : null));
  });
}
