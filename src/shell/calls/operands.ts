import type { Access } from "../paths.ts";
import type { Exit } from "../syntax/scope.ts";
import { act, DELETE, LIST, READ, WRITE } from "../syntax/shell.ts";
import { literal, type Word } from "../syntax/word.ts";
import { access, doubtCall, hasRole, leadingWords, looksLikePath, reportRun, runInner } from "./call.ts";
import type { Call, OperandRole } from "./usage.ts";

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
  };
  for (const [index, operand] of operands.entries()) reportOne(roles[index] ?? roles.at(-1) ?? "path", operand);
  if (paths.length === 0 && (usage.here || (tree && roles.at(-1) === "read"))) {
    reportOne(roles.at(-1) ?? "read", literal("."));
  }
  return paths;
}

/** Installing what the project already declares is one thing. Each package that is named is a part of its own. */
export function reportPackage({ shell }: Call, { text }: Word): void {
  if (!/^\.\/?(?:\[[\w,-]+\])?$/.test(text)) act(shell, "package.install", text);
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
  else reportRun(call, !usage.inert && (first === "text" || first === "path") ? leadingWords(call).slice(0, 2) : []);
  if (usage.discardingVerbs?.split(" ").includes(verb ?? "")) act(call.shell, "git.discard", call.line);
  reportOperands(call);
  return undefined;
}
