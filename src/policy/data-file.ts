import { readFileSync } from "node:fs";
import { isMap, isNode, isScalar, isSeq, parseAllDocuments, YAMLError } from "yaml";
import type { z } from "zod";
import { messageOf, SetupError } from "../model/errors.ts";

const MAX_LEVELS = 100;

/** The value in a YAML or JSON file that a person wrote. An empty file is an empty map. */
export function readDataFile(path: string): unknown {
  return parseData(readTextFile(path), path);
}

export function readTextFile(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text. Save it as UTF-8" : messageOf(error);
    throw new SetupError(`Cannot read ${path}: ${cause}.`);
  }
}

export function parseData(text: string, source: string): unknown {
  if (text.includes("\0")) throw new SetupError(`Cannot read ${source}: it is not UTF-8 text. Save it as UTF-8.`);
  const lines = text.replace(/\r\n?/g, "\n");
  try {
    const values = parseAllDocuments(lines, { merge: true }).map((document) => {
      const problem = document.errors[0] ?? document.warnings[0];
      if (problem) throw problem;
      return document.toJS() as unknown;
    });
    const [value = {}, another] = values.filter((document) => document !== null);
    if (another !== undefined) throw new Error("It holds several documents. Remove the --- between them");
    requireExact(value, []);
    return value;
  } catch (error) {
    const line = error instanceof YAMLError ? error.linePos?.[0].line : undefined;
    const problem = messageOf(error)
      .split("\n")[0]
      ?.replace(/( at line \d+, column \d+)?:?$/, "");
    throw new SetupError(`${source}${line === undefined ? "" : `:${line}`}: ${problem}.${hintOn(lines, line)}`);
  }
}

/** What comes along when YAML is pasted from a web page, and what the parser's own words do not point to. */
function hintOn(lines: string, line: number | undefined): string {
  const text = lines.split("\n")[(line ?? 0) - 1] ?? "";
  if (text.trimStart().startsWith("```")) return " Remove the ``` lines around the text.";
  return text.includes("\u00a0") ? " That line has a no-break space. Type a plain one." : "";
}

/** YAML can say what JSON cannot, and a number can have more digits than are kept. */
function requireExact(value: unknown, path: string[]): void {
  const refuse = (problem: string): never => {
    throw new Error(`${path.slice(0, 8).join(".").toWellFormed() || "the top level"} ${problem}`);
  };
  if (path.length > MAX_LEVELS) refuse(`is nested more than ${MAX_LEVELS} levels deep, or holds itself`);
  if (![path.at(-1), value].every((text) => typeof text !== "string" || text.isWellFormed())) {
    refuse("holds a lone surrogate, which is not text");
  }
  if (typeof value === "number" && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER)) {
    refuse("is a number that cannot be kept exactly. Put it in quotes");
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, item] of Object.entries(value)) requireExact(item, [...path, key]);
}

/** Checks a file's value, and names the first setting that is wrong. Given the file's text, it names the line too. */
export function checkData<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: string,
  text: string = "",
): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = mostUseful(result.error.issues);
  if (issue.code === "unrecognized_keys") {
    const path = [...issue.path, issue.keys[0] as string];
    throw new SetupError(`${placeOf(source, text, path)}: there is no setting ${path.join(".")}.`);
  }
  throw new SetupError(
    `${placeOf(source, text, issue.path)}: ${issue.path.join(".") || "the top level"}: ${issue.message}.`,
  );
}

type Issue = z.core.$ZodIssue;

function mostUseful(issues: Issue[]): Issue {
  // A misspelt key also leaves the right one missing, and is the more useful of the two to hear of.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as Issue);
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return issue;
  // Of a choice of forms, the library says only "Invalid input".
  const forms = issue.errors.map(mostUseful);
  const meant = forms.find((form) => expectedOf(form) === undefined);
  if (meant) return { ...meant, path: [...issue.path, ...meant.path] };
  const expected = forms.map(expectedOf).join(" or ");
  return { code: "invalid_type", expected, path: issue.path, message: `Invalid input: expected ${expected}` };
}

/** What a form wanted, if the value is not of that form at all. */
function expectedOf(issue: Issue): string | undefined {
  if (issue.path.length > 0) return undefined;
  if (issue.code === "invalid_value") return issue.values.join(" or ");
  return issue.code === "invalid_type" ? issue.expected : undefined;
}

/** `file:line` for as much of the path as the text holds. */
export function placeOf(source: string, text: string, path: PropertyKey[]): string {
  const lines = text.replace(/\r\n?/g, "\n");
  let node: unknown = parseAllDocuments(lines).find(({ contents }) => isMap(contents) || isSeq(contents))?.contents;
  let offset: number | undefined;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    node = isSeq(node) ? node.items[step as number] : pair?.value;
    const start = pair?.key ?? node;
    if (isNode(start)) offset = start.range?.[0];
  }
  return offset === undefined ? source : `${source}:${lines.slice(0, offset).split("\n").length}`;
}
