import { canonicalJson } from "./digest.ts";
import { isJsonObject, type Json } from "./json.ts";

export type FieldChange = { field: string; before: Json; after: Json };

/** The keys by which to compare two objects, in order. Null has them compared whole. */
type KeysOf = (before: Map<string, Json>, after: Map<string, Json>) => string[] | null;

/** Every field that differs, by its dotted path. A list is one value, and an absent field is null. */
export function jsonChanges(before: Json, after: Json, keysOf: KeysOf, path: string[] = []): FieldChange[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const whole = [{ field: path.join("."), before, after }];
  if (!isJsonObject(before) || !isJsonObject(after)) return whole;
  const [old, current] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const within = (key: string): FieldChange[] =>
    jsonChanges(old.get(key) ?? null, current.get(key) ?? null, keysOf, [...path, key]);
  return keysOf(old, current)?.flatMap(within) ?? whole;
}
