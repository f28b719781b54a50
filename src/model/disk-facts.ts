// What a caller that can see the disk puts in a shell command's snapshot. docs/snapshots.md is the reference.
import { isJsonObject, type Json } from "./json.ts";

export type DiskFile = {
  /** Of the content. For a secret it is keyed, so that it confirms no guess. */
  digest?: string;
  text?: string;
  /** For a directory, how many files the digest covers. */
  files?: number;
  /** A script that is new or changed under git, or that no repository holds. */
  fresh?: true;
  /** A script whose text is left out, because it is a secret or past a limit. */
  unread?: true;
};

/** What can be true of a path: git tracks files in it, it has uncommitted changes, it is an installed package. */
export type PathState = "tracked" | "changed" | "installed";

export type DiskFacts = { [state in PathState]?: string[] } & {
  /** By path. One step of a task is under `PATH#NAME`. */
  files?: Record<string, DiskFile>;
  /** The steps that each task runs. */
  tasks?: Record<string, string[]>;
  /** The paths that a path stands for, where its text does not tell. */
  links?: Record<string, string[]>;
  /** The top directories of the repository's other worktrees that it reaches. They count as the workspace does. */
  worktrees?: string[];
};

/** A snapshot is any JSON, so this is undefined for whatever is not exactly a file's facts. */
export function asDiskFile(value: Json | undefined): DiskFile | undefined {
  if (!isJsonObject(value)) return undefined;
  const { digest = "", text = "", files = 0, fresh = true, unread = true, ...others } = value;
  const areTexts = typeof digest === "string" && typeof text === "string";
  const fits = areTexts && typeof files === "number" && fresh === true && unread === true;
  return fits && Object.keys(others).length === 0 ? (value as DiskFile) : undefined;
}

/** The files of a snapshot, those with text first, and all the rest of it. Nothing is in neither. */
export function splitSnapshot(snapshot: Json): { files: [path: string, file: DiskFile][]; rest: Json } {
  if (!isJsonObject(snapshot) || !isJsonObject(snapshot.files)) return { files: [], rest: snapshot };
  const { files: given, ...rest } = snapshot;
  const files = Object.entries(given) as [string, DiskFile][];
  if (files.length === 0 || !files.every(([, file]) => asDiskFile(file))) return { files: [], rest: snapshot };
  const hasNoText = ([, { text }]: [string, DiskFile]): number => Number(text === undefined);
  files.sort((one, other) => hasNoText(one) - hasNoText(other) || one[0].localeCompare(other[0]));
  return { files, rest: Object.keys(rest).length > 0 ? rest : null };
}

/** What to say of a file beside its path. */
export function describeFile({ digest, files, fresh, unread }: DiskFile): string {
  const notes = [
    files !== undefined && `a directory of ${files.toLocaleString("en")} files`,
    fresh && "not yet shared through git",
    unread && "a script that was not read",
    digest,
  ];
  return notes.filter(Boolean).join(", ");
}
