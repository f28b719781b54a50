// Code that is not shell: given on the command line, or in a script that nobody but the agent has seen.

import { posix } from "node:path";
import { type Language, readCode } from "../code/read-code.ts";
import { QUOTED_OWN_PATH } from "../own-paths.ts";
import { expose, READ, WRITE } from "../syntax/shell.ts";
import { literal, pattern, type Word } from "../syntax/word.ts";
import { access, doubtCall, reportRun } from "./call.ts";
import type { Call } from "./usage.ts";

/** Imports that are taken for the project's own code. Any other may be a client of some service. */
const OWN_MODULE = /^(?:\.|@\/|(?:src|app|lib|scripts|tests?|utils|core|config|models)(?:\.|$))/;
const TELLING_MODULE = /deploy|publish|release|migrat|seed|upload|node_modules|\b(?:db|database|prod|mail|email)\b/i;

const INTERPRETERS: Record<string, Language> = {
  python: "python",
  node: "javascript",
  tsx: "javascript",
  "ts-node": "javascript",
  bun: "javascript",
};

/** The language of a script, by its interpreter, its `#!` line or its name. */
export function languageOf({ name }: Call, path: string = "", text: string = ""): Language | undefined {
  const [program = ""] = name;
  if (Object.hasOwn(INTERPRETERS, program)) return INTERPRETERS[program];
  const sign = /^#!.{0,200}/.exec(text)?.[0] ?? posix.extname(path);
  if (/python|uv run|^\.py$/.test(sign)) return "python";
  return /\b(?:node|tsx|bun|deno)\b|^\.[cm]?[jt]sx?$/.test(sign) ? "javascript" : undefined;
}

/** `code` is undefined where it arrives from something that cannot be read. */
export function runInlineCode(call: Call, code: readonly Word[] | undefined, rest: readonly Word[] = []): undefined {
  const text = code?.map((word) => word.text).join("\n") ?? "";
  const language = code?.every(({ known }) => known) ? languageOf(call) : undefined;
  const doubt = language === undefined ? undefined : reportCode(call, text, language, rest);
  if (language !== undefined && doubt === undefined) {
    doubtCall(call, "it runs code that is not shell", true);
    reportRun({ ...call, usage: { ...call.usage, nature: "local" } }, [language === "python" ? "-c" : "-e"]);
  } else doubtCall(call, doubt === undefined ? "it runs code that is not shell" : `its code ${doubt}`);
  // Code that cannot be read may still name a path that nothing is allowed to touch.
  const paths = text.match(QUOTED_OWN_PATH);
  for (const path of paths?.slice(0, 20) ?? []) access(call, { action: "fs.mention" }, literal(path));
}

/** A file may import what the project has, as its tests do. */
export function readFreshCode(call: Call, path: string, text: string | undefined): void {
  const language = languageOf(call, path, text);
  if (language === undefined) return;
  const doubt = text === undefined ? "cannot be read" : reportCode(call, text, language);
  if (doubt !== undefined) doubtCall(call, `${path} is new or changed, and ${doubt}`);
}

/** Reports the files and variables that the code names, and returns what else it shows. Only inline code has `rest`. */
function reportCode(call: Call, text: string, language: Language, rest?: readonly Word[]): string | undefined {
  const { doubt, modules, variables, paths, opensFiles, writesFiles } = readCode(text, language);
  for (const variable of variables.slice(0, 50)) expose(call.shell, variable);
  if (variables.length > 50 || (opensFiles && variables.includes("HOME"))) return "reads the environment";
  if (doubt !== undefined) return doubt;
  // In a file, `..` most often starts from the file's own directory.
  const named = paths
    .filter((path) => rest !== undefined || !path.startsWith("..") || /^(?:\.\.\/){3}|\/\.[^./]/.test(path))
    .map((path) => (path.includes("*") ? pattern(path) : literal(path)));
  for (const path of [...named, ...(opensFiles ? (rest ?? []) : [])]) access(call, writesFiles ? WRITE : READ, path);

  const project = posix.basename(call.shell.findings.workspace ?? "").replaceAll("-", "_");
  const isOwn = (name: string): boolean =>
    (OWN_MODULE.test(name) || name.split(".")[0] === project) && !TELLING_MODULE.test(name) && !name.includes("../");
  const foreign = rest === undefined ? undefined : modules.find((name) => !isOwn(name));
  return foreign === undefined ? undefined : `imports ${foreign.slice(0, 80)}, which is not known`;
}
