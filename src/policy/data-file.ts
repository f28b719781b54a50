import { readFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";
import type { z } from "zod";
import { messageOf, SetupError } from "../model/errors.ts";

/** The value in a YAML or JSON file that a person wrote. An empty file is an empty map. */
export function readDataFile(path: string): unknown {
  let text: string;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text. Save it as UTF-8" : messageOf(error);
    throw new SetupError(`Cannot read ${path}: ${cause}.`);
  }
  return parseData(text, path);
}

export function parseData(text: string, source: string): unknown {
  if (text.includes("\0")) throw new SetupError(`Cannot read ${source}: it is not UTF-8 text. Save it as UTF-8.`);
  try {
    const values = parseAllDocuments(text.replace(/\r\n?/g, "\n"), { merge: true }).map((document) => {
      const problem = document.errors[0] ?? document.warnings[0];
      if (problem) throw problem;
      return document.toJS() as unknown;
    });
    const [value = {}, another] = values.filter((document) => document !== null);
    if (another !== undefined) throw new Error("It holds several documents. Remove the --- between them");
    return value;
  } catch (error) {
    throw new SetupError(`${source}: ${messageOf(error).split("\n")[0]?.replace(/:$/, "")}.`);
  }
}

/** Checks a file's value, and names the first setting that is wrong. */
export function checkData<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key also leaves the right one missing, and is the more useful of the two to hear of.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  if (issue.code === "unrecognized_keys") {
    throw new SetupError(`${source}: there is no setting ${[...issue.path, issue.keys[0]].join(".")}.`);
  }
  throw new SetupError(`${source}: ${issue.path.join(".") || "the top level"}: ${issue.message}.`);
}
