import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import type { Json } from "../../model/json.ts";
import { jsonChanges } from "../../model/json-changes.ts";
import type { Files } from "../runtime/revisions.ts";

export type SettingChange = { setting: string; before: Json; after: Json };

/** The text is null on the side that lacks the file. */
export type FileChange = { path: string; before: string | null; after: string | null };

/** Past this many changed lines the search for a shortest patch would hold up the server. */
const MAX_EDIT_LENGTH = 1_000;

/** Every setting that differs, by its dotted path. A list counts as one value, since an overlay replaces it whole. */
export function settingChanges(before: unknown, after: unknown): SettingChange[] {
  return jsonChanges(before as Json, after as Json, keysOf).map(({ field, ...sides }) => ({
    setting: field,
    ...sides,
  }));
}

export function fileChanges(before: Files, after: Files): FileChange[] {
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return keysOf(old, current)
    .map((path) => ({ path, before: old.get(path) ?? null, after: current.get(path) ?? null }))
    .filter((change) => change.before !== change.after);
}

/** A unified diff. For two long texts with little in common, it removes every line and adds every line. */
export function patchOf({ path, before, after }: FileChange): string {
  const [from, to] = [before === null ? "/dev/null" : `a/${path}`, after === null ? "/dev/null" : `b/${path}`];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, maxEditLength: MAX_EDIT_LENGTH };
  const patch = createTwoFilesPatch(from, to, before ?? "", after ?? "", undefined, undefined, options);
  if (patch !== undefined) return patch;
  const marked = (mark: string, text: string | null): string[] =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line)
      : [];
  const [removed, added] = [marked("-", before), marked("+", after)];
  const range = ({ length }: string[]): string => `${Math.min(length, 1)},${length}`;
  return [`--- ${from}`, `+++ ${to}`, `@@ -${range(removed)} +${range(added)} @@`, ...removed, ...added, ""].join("\n");
}

function keysOf(...maps: Map<string, unknown>[]): string[] {
  return [...new Set(maps.flatMap((map) => [...map.keys()]))].sort();
}
