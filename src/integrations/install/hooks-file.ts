import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { SetupError } from "../../model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import { readText } from "../hooks/local-files.ts";
import { optionalText } from "../hooks/payload.ts";
import type { Host } from "../hosts/host.ts";

/** A host's settings, as text and as the host reads them. Each event has a list of groups, each with its handlers. */
export type HooksFile = { path: string; exists: boolean; text: string; settings: JsonObject; hooks: JsonObject };

/** Refuses what the host could not read either, since it would then run no hook at all. */
export function readHooksFile(path: string): HooksFile {
  const found = readText(path);
  const text = found?.trim() ? found : "{}\n";
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const [error] = errors;
  if (error !== undefined) {
    const line = text.slice(0, error.offset).split("\n").length;
    const problem = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new SetupError(`${path} is not plain JSON (line ${line}: ${problem}). Repair it first.`);
  }
  const settings: Json = JSON.parse(text);
  const hooks = isJsonObject(settings) ? (settings.hooks ?? {}) : undefined;
  if (!isJsonObject(settings) || !isJsonObject(hooks)) {
    throw new SetupError(`${path} must hold an object, and its "hooks" must be one too. Repair it first.`);
  }
  return { path, exists: found !== undefined, text, settings, hooks };
}

/** Also one that was written by hand: two hooks on one call would each want the approval. */
export function isOurs(handler: Json, host: Host): handler is JsonObject {
  const command = optionalText(handler, "command") ?? "";
  return (
    /throughline/.test(command) && new RegExp(`(throughline|main\\.js)\\S* hook ${host.name}(\\s|$)`).test(command)
  );
}

export function handlersOf(group: Json): Json[] {
  return isJsonObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

/** The text with this handler for each event and no other of ours. What is not an affected event's list stays as it is. */
export function withHandlers(file: HooksFile, host: Host, handlers: Record<string, JsonObject>): string {
  const hooks = { ...file.hooks };
  const changed: string[] = [];
  for (const event of new Set([...Object.keys(hooks), ...Object.keys(handlers)])) {
    const [groups, handler] = [hooks[event] ?? [], handlers[event]];
    if (!Array.isArray(groups)) {
      if (handler === undefined) continue;
      throw new SetupError(`In ${file.path}, hooks.${event} must be a list. Repair it first.`);
    }
    const merged = mergeGroups(groups, host, handler);
    if (isDeepStrictEqual(merged, groups)) continue;
    changed.push(event);
    if (merged.length > 0) hooks[event] = merged;
    else delete hooks[event];
  }
  if (changed.length === 0) return file.text;

  const isEmpty = Object.keys(hooks).length === 0;
  const text =
    isEmpty || !isJsonObject(file.settings.hooks)
      ? edit(file.text, ["hooks"], isEmpty ? undefined : hooks)
      : changed.reduce((edited, event) => edit(edited, ["hooks", event], hooks[event]), file.text);
  if (!isDeepStrictEqual({ hooks: {}, ...JSON.parse(text) }, { ...file.settings, hooks })) {
    throw new SetupError(`${file.path} names "hooks" or one of its events twice. Repair it first.`);
  }
  return text;
}

/** Ours keeps its place, because a host may remember its trust in a hook by position. */
function mergeGroups(groups: Json[], host: Host, handler: JsonObject | undefined): Json[] {
  let toPlace = handler === undefined ? [] : [{ hooks: [handler] }];
  const merged = groups.flatMap((group): Json[] => {
    const others = handlersOf(group).filter((each) => !isOurs(each, host));
    if (!isJsonObject(group) || others.length === handlersOf(group).length) return [group];
    if (others.length > 0) return [{ ...group, hooks: others }];
    const placed = toPlace;
    toPlace = [];
    return placed;
  });
  return [...merged, ...toPlace];
}

function edit(text: string, path: string[], value: Json | undefined): string {
  const indent = text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
  const [change] = modify(text, path, value, {});
  if (change === undefined) return text;
  if (text[change.offset - 1] === "{") {
    const formattingOptions = { insertSpaces: !indent.startsWith("\t"), tabSize: indent.length };
    return applyEdits(text, modify(text, path, value, { formattingOptions }));
  }
  if (value === undefined) return applyEdits(text, [change]);

  // After another property, the library would lay out that property's line afresh too.
  const newLine = (text.includes("\r\n") ? "\r\n" : "\n") + indent.repeat(path.length);
  const name = change.content.startsWith(",") ? `,${newLine}${JSON.stringify(path.at(-1))}: ` : "";
  const content = name + JSON.stringify(value, null, indent).replaceAll("\n", newLine);
  return applyEdits(text, [{ ...change, content }]);
}
