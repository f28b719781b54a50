import type { Access } from "../paths.ts";
import type { Exit } from "../syntax/scope.ts";
import { act, DELETE, LIST, READ, WRITE } from "../syntax/shell.ts";
import { literal, type Word, withText } from "../syntax/word.ts";
import { access, doubtCall, hasRole, leadingWords, looksLikePath, reportRun, runInner } from "./call.ts";
import type { Call, OperandRole } from "./usage.ts";
import { movedInto, pathsOf } from "./written.ts";

const ACCESS: Partial<Record<OperandRole, Access>> = {
  path: READ,
  edit: WRITE,
  list: LIST,
  read: READ,
  write: WRITE,
  create: { ...WRITE, namesOnly: true },
  delete: DELETE,
};

/** Reports the files among the operands by their roles in the table, and returns the operands that are paths. */
export function reportOperands(call: Call, operands: readonly Word[] = call.operands): Word[] {
  const { usage } = call;
  const patternGiven = hasRole(call, "pattern") || hasRole(call, "patternFile");
  const roles = patternGiven ? usage.operandRoles.filter((role) => role !== "pattern") : usage.operandRoles;
  const tree = usage.recursive === true || hasRole(call, "tree");
  const edits = hasRole(call, "edits");
  const paths: Word[] = [];
  const reportOne = (given: OperandRole, path: Word): void => {
    const role = given === "edit" && hasRole(call, "inspects") ? "path" : given;
    if (role === "package") reportPackage(call, path);
    const how = ACCESS[role];
    if (how === undefined || (path.text === "-" && how === READ)) return;
    if ((role === "path" || (role === "edit" && !/[./]/.test(path.text))) && !looksLikePath(path) && !edits) return;
    paths.push(path);
    // An editor can print what it changes, so it reads the file as well.
    if (edits && how === READ) access(call, { ...WRITE, tree }, path);
    access(call, { ...how, tree }, path);
    if (isTool(call)) for (const inner of pathsInside(path)) access(call, how, inner);
    if (role === "delete") {
      for (const source of movedBefore(call, path))
        access(call, { ...DELETE, tree: tree && !/[^/]\.\w+$/.test(source.text) }, source);
    }
  };
  for (const [index, operand] of operands.entries()) reportOne(roles[index] ?? roles.at(-1) ?? "path", operand);
  if (paths.length === 0 && (usage.here || (tree && roles.at(-1) === "read"))) {
    reportOne(roles.at(-1) ?? "read", literal("."));
  }
  return paths;
}

/** Whether the table says what the program amounts to, and little of its options. */
export function isTool({ usage }: Call): boolean {
  return usage.longOptions === true && (usage.nature === "local" || usage.localWhen !== undefined);
}

/** Converters take a path after a prefix, as in `text:/etc/passwd` and `movie=../a.mp4`. */
export function pathsInside(word: Word): Word[] {
  const found = word.text.slice(0, 4096).match(/(?<=[=:@,|])(?:\/(?!\/)|~\/|\.\.\/|\.[a-z])[^\s,:|']+/gi) ?? [];
  return found.slice(0, 20).map((text) => withText(word, text));
}

function movedBefore({ shell, scope }: Call, path: Word): Word[] {
  return pathsOf(scope, path).flatMap((each) => movedInto(shell, each));
}

/** Installing what the project already declares is one thing. Each package that is named is a part of its own. */
export function reportPackage({ shell }: Call, { text }: Word): void {
  if (!/^\.\/?(?:\[[\w,-]+\])?$|^@?[\w./-]+@workspace:[*^~]$/.test(text)) act(shell, "package.install", text);
}

/** What the table alone says of a call: the command that it wraps, or else the run and its operands. */
export function followUsage(call: Call): Exit | undefined {
  const { usage, operands } = call;
  const start = usage.operandRoles.indexOf("command");
  if (start >= 0) {
    if (operands.slice(0, start).some(({ known }) => !known)) doubtCall(call, "an argument is not known");
    return runInner(call, operands.slice(start));
  }
  const [first] = usage.operandRoles;
  const verb = usage.verb && (operands[0]?.text ?? usage.verb);
  if (verb !== undefined) reportRun(call, [verb]);
  else
    reportRun(
      call,
      !usage.inert && (first === "text" || first === "path" || isTool(call)) ? leadingWords(call).slice(0, 2) : [],
    );
  if (usage.discardingVerbs?.split(" ").includes(verb ?? "")) act(call.shell, "git.discard", call.line);
  reportOperands(call);
  return undefined;
}
