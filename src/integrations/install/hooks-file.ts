import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse, printParseErrorCode, stripComments } from "jsonc-parser";
import { SetupError } from "../../model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import { readText } from "../hooks/local-files.ts";
import { optionalText } from "../hooks/payload.ts";
import type { Host } from "../hosts/host.ts";
import { nodeAt, withoutValue, withValue } from "./json-edit.ts";

/** A host's settings, as text and as the host reads them. Each event has a list of groups, each with its handlers. */
export type HooksFile = { path: string; exists: boolean; text: string; settings: JsonObject; hooks: JsonObject };

/** Where a host's file differs from that, or from plain JSON. */
export type Format = {
  allowsComments?: boolean;
  /** Otherwise a byte order mark is taken out for as long as the hooks are in. */
  allowsBom?: boolean;
  /** Each event lists its handlers, with no groups around them. */
  isFlat?: boolean;
  /** The properties without which the host loads no hook. */
  required?: JsonObject;
};

const BOM = "\uFEFF";
const EMPTY = "{}\n";

/** Refuses what the host could not read either, since it would then run no hook at all. */
export function readHooksFile(path: string, { allowsComments }: Format = {}): HooksFile {
  const found = readText(path, { ignoreBOM: true });
  const text = jsonIn(found ?? "");
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !allowsComments });
  const [error] = errors;
  if (error !== undefined) {
    const line = text.slice(0, error.offset).split("\n").length;
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new SetupError(
      `${path} is not ${allowsComments ? "valid" : "plain"} JSON (line ${line}: ${problem}). Repair it first.`,
    );
  }
  const settings: Json = JSON.parse(stripComments(text));
  const hooks = isJsonObject(settings) ? (settings.hooks ?? {}) : undefined;
  if (!isJsonObject(settings) || !isJsonObject(hooks)) {
    throw new SetupError(`${path} must hold an object, and its "hooks" must be one too. Repair it first.`);
  }
  return { path, exists: found !== undefined, text: found ?? EMPTY, settings, hooks };
}

function jsonIn(text: string): string {
  return text.trim() === "" ? EMPTY : text.replace(/^\uFEFF/, "");
}

/** Also one that was written by hand: two hooks on one call would each want the approval. */
export function isOurs(handler: Json, host: Host): handler is JsonObject {
  const command = optionalText(handler, "command") ?? "";
  return (
    /throughline/.test(command) && new RegExp(`(throughline|main\\.js)\\S* hook ${host.name}(\\s|$)`).test(command)
  );
}

export function handlersOf(group: Json, { isFlat }: Format): Json[] {
  if (isFlat) return [group];
  return isJsonObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

export function groupOf(handler: JsonObject, { isFlat }: Format): JsonObject {
  return isFlat ? handler : { hooks: [handler] };
}

/** The text with this handler for each event and no other of ours. Nothing else in it changes. */
export function withHandlers(
  file: HooksFile,
  host: Host,
  handlers: Record<string, JsonObject>,
  format: Format,
): string {
  const isAdding = Object.keys(handlers).length > 0;
  const original = jsonIn(file.text);
  let text = original;
  for (const [name, value] of Object.entries<Json>(isAdding ? { ...format.required, hooks: {} } : {})) {
    if (file.settings[name] == null) text = withValue(text, [name], value);
  }
  if (namesTwice(text)) throw new SetupError(`${file.path} names "hooks" or one of its events twice. Repair it first.`);

  for (const event of new Set([...Object.keys(file.hooks), ...Object.keys(handlers)])) {
    const [groups, handler] = [file.hooks[event], handlers[event]];
    const ours = handler && groupOf(handler, format);
    if (Array.isArray(groups)) text = withGroup(text, ["hooks", event], groups, ours, host, format);
    else if (ours === undefined) continue;
    else if (groups == null) text = withValue(text, ["hooks", event], [ours]);
    else throw new SetupError(`In ${file.path}, hooks.${event} must be a list. Repair it first.`);
  }
  if (text !== original && format.required?.hooks === undefined) text = withoutEmpty(text, ["hooks"]);
  const hasBom = file.text.startsWith(BOM);
  if (text === original && !(hasBom && isAdding)) return file.text;
  return hasBom && (format.allowsBom || !isAdding) ? BOM + text : text;
}

/** Ours keeps its place, because a host may remember its trust in a hook by position. */
function withGroup(
  original: string,
  path: string[],
  groups: Json[],
  ours: JsonObject | undefined,
  host: Host,
  format: Format,
): string {
  const areOurs = groups.map((group) => handlersOf(group, format).map((handler) => isOurs(handler, host)));
  const isWhole = (flags: boolean[]): boolean => flags.length > 0 && flags.every(Boolean);
  const place = ours === undefined ? -1 : areOurs.findIndex(isWhole);
  let text = original;
  if (ours !== undefined && !isDeepStrictEqual(groups[place], ours)) {
    text = withValue(text, [...path, place < 0 ? groups.length : place], ours);
  }
  const unwanted = areOurs.flatMap((flags, index) => {
    if (isWhole(flags)) return index === place ? [] : [[index]];
    return flags.flatMap((flag, position) => (flag ? [[index, "hooks", position]] : []));
  });
  if (unwanted.length === 0) return text;
  return withoutEmpty(
    unwanted.reduceRight((edited: string, rest) => withoutValue(edited, [...path, ...rest]), text),
    path,
  );
}

/** One that holds a comment is not empty. */
function withoutEmpty(text: string, path: string[]): string {
  const node = nodeAt(text, path);
  const isEmpty = node !== undefined && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, node.offset + node.length));
  return isEmpty ? withoutValue(text, path) : text;
}

/** A host reads the last of two, and an edit goes to the first. */
function namesTwice(text: string): boolean {
  const namesIn = (path: string[]): unknown[] =>
    nodeAt(text, path)?.children?.map((property) => property.children?.[0]?.value) ?? [];
  const names = [...namesIn([]).filter((name) => name === "hooks"), ...namesIn(["hooks"])];
  return new Set(names).size < names.length;
}
