import { join, resolve } from "node:path";
import type { Task } from "../../../shell/disk.ts";
import { expandPattern, matcherOf, statOf } from "../files.ts";
import { addStep, type Cookbook, MAX_RECIPE_LENGTH, overridesOf, readSource, visitAll } from "./steps.ts";

type Rule = { path: string; targets: string[]; needs: string; lines: string[] };

type Makefile = { rules: Rule[]; variables: Map<string, string>; fixed: Set<string>; fuel: number };

const ASSIGNMENT = /^(?:(?:export|override) +)*([\w.-]+) *([:?+!]{0,3})= *(.*)$/s;
const RULE = /^((?:\$\([^)]*\)|[^:=#])+)::?(?!=)([^;]*)(?:;(.*))?$/s;

/** The recipes of a goal and of all that it needs. Both branches of a conditional count. */
export function makeSteps(task: Task, cookbook: Cookbook): void {
  const { directory } = task;
  const names = task.file === undefined ? ["GNUmakefile", "makefile", "Makefile"] : [task.file];
  const path = names.map((name) => resolve(directory, name)).find((each) => statOf(each)?.isFile());
  if (path === undefined) return;
  const overrides = overridesOf(task);
  const variables = new Map([
    ["MAKE", "make"],
    ["RM", "rm -f"],
    ["CURDIR", directory],
    ["PWD", directory],
    ...overrides,
  ]);
  const makefile: Makefile = { rules: [], variables, fixed: new Set(overrides.map(([name]) => name)), fuel: 200_000 };
  visitAll([path], (each) => parse(each, makefile, task, cookbook));

  const first = makefile.rules.flatMap(({ targets }) => targets).find((target) => !/^\.|%/.test(target));
  const goal = task.name || expand("$(.DEFAULT_GOAL)", makefile).match(/^[^$\s]+/)?.[0] || first;
  visitAll(goal === undefined ? [] : [goal], (target) => {
    const fits = (name: string): boolean => matcherOf(name.replace("%", "*"))(target);
    const isExplicit = makefile.rules.some(({ targets, lines }) => targets.includes(target) && lines.length > 0);
    const rules = makefile.rules.filter(
      ({ targets }) => targets.includes(target) || (!isExplicit && targets.some(fits)),
    );
    const needs = rules.flatMap((rule) => wordsOf(expand(rule.needs, makefile))).filter((name) => !/[%$|]/.test(name));
    const stem = rules
      .flatMap(({ targets }) => targets)
      .find((name) => name.includes("%") && fits(name))
      ?.split("%");
    const automatic = {
      "@": target,
      "<": needs[0],
      "^": needs.join(" "),
      "*": stem && target.slice(stem[0]?.length, target.length - (stem[1]?.length ?? 0)),
    };
    const commands = rules.flatMap(({ lines }) =>
      lines.map((line) =>
        expand(line, makefile, automatic)
          .replace(/^[ \t]*[@+-]+/gm, "")
          .trim(),
      ),
    );
    addStep(cookbook, task, rules.find(({ lines }) => lines.length > 0)?.path ?? path, target, commands, directory);
    return needs;
  });
  if (makefile.fuel < 0) cookbook.steps.set(`${path}#`, { path, text: undefined });
}

/** Returns the files that it includes. */
function parse(path: string, makefile: Makefile, task: Task, cookbook: Cookbook): string[] {
  const { rules, variables, fixed } = makefile;
  const lines = readSource(path, cookbook, (text) => text.replace(/\\\n\s*/g, " ").split("\n")) ?? [];
  if (lines.length > 0) cookbook.sources.add(path);
  const included: string[] = [];
  // These run whenever make reads the file, whatever the goal.
  const atOnce: string[] = [];
  let rule: Rule | undefined;
  for (let index = 0; index < lines.length; index++) {
    const raw = lines[index] as string;
    const line = raw
      .replace(/(?<!\\)#.*/, "")
      .trim()
      .slice(0, 20_000);
    const defined = /^(?:export +)?define +([\w.-]+)/.exec(line)?.[1];
    const [, name, operator, value = ""] = ASSIGNMENT.exec(line) ?? [];
    if (raw.startsWith("\t") && rule !== undefined) rule.lines.push(raw.slice(1));
    else if (line === "" || /^(?:ifn?(?:eq|def)|else|endif)\b/.test(line)) continue;
    else if (defined !== undefined) {
      const start = ++index;
      while (index < lines.length && lines[index]?.trim() !== "endef") index++;
      variables.set(defined, lines.slice(start, index).join("\n"));
    } else if (name !== undefined) {
      const text = operator === "!" ? `$(shell ${value})` : value;
      const isNow = operator === "!" || operator?.startsWith(":") === true;
      if (isNow && text.includes("$(shell ")) atOnce.push(`: ${expand(text, makefile)}`);
      if (fixed.has(name) || (operator === "?" && variables.has(name))) continue;
      const own = isNow ? expand(text, makefile).replaceAll("$", "$$$$") : text;
      variables.set(name, operator === "+" ? `${variables.get(name) ?? ""} ${text}` : own);
    } else if (/^[-s]?include\s/.test(line)) {
      const patterns = wordsOf(expand(line, makefile)).slice(1);
      // Settings and secrets are included too, and a recipe that is shown must not hold their values.
      included.push(
        ...patterns
          .filter((each) => !/env\b|secret/i.test(each))
          .flatMap((each) => expandPattern(each.startsWith("/") ? each : join(task.directory, each))),
      );
    } else if (line.startsWith("$(shell ")) atOnce.push(`: ${expand(line, makefile)}`);
    else {
      const [, targets, needs = "", inline] = RULE.exec(line) ?? [];
      rule =
        targets === undefined
          ? undefined
          : {
              path,
              targets: wordsOf(expand(targets, makefile)),
              needs: needs.includes("=") ? "" : needs,
              lines: inline ? [inline] : [],
            };
      if (rule !== undefined) rules.push(rule);
    }
  }
  addStep(cookbook, task, path, "(variables)", atOnce, task.directory);
  return included;
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Make's text as shell. A function that is not known keeps its arguments in sight, in a word that is not known. */
function expand(
  text: string,
  makefile: Makefile,
  locals: Record<string, string | undefined> = {},
  depth: number = 0,
): string {
  let result = "";
  for (let index = 0; index < text.length; ) {
    const dollar = text.indexOf("$", index);
    if (dollar < 0) return result + text.slice(index);
    result += text.slice(index, dollar);
    const opener = text[dollar + 1] ?? "";
    index = /[({]/.test(opener) ? closing(text, dollar + 1) + 1 : dollar + 2;
    const inner = /[({]/.test(opener) ? text.slice(dollar + 2, index - 1) : opener;
    makefile.fuel -= 1 + (result.length >> 8) + (inner.length >> 6);
    if (makefile.fuel < 0 || result.length > MAX_RECIPE_LENGTH) makefile.fuel = -1;
    if (makefile.fuel < 0) return result;
    result += inner === "$" ? "$" : depth > 20 ? "$UNKNOWN_" : reference(inner, makefile, locals, depth + 1);
  }
  return result;
}

function reference(
  inner: string,
  makefile: Makefile,
  locals: Record<string, string | undefined>,
  depth: number,
): string {
  const again = (text: string, given = locals): string => expand(text, makefile, given, depth);
  const [, name = "", rest] = /^(\S*)(?:\s+(.*))?$/s.exec(inner) ?? [];
  if (rest === undefined) {
    const full = again(name);
    const value = Object.hasOwn(locals, full) ? locals[full] : makefile.variables.get(full);
    return value !== undefined ? again(value) : /^[A-Za-z_]\w*$/.test(full) ? `\${${full}}` : "$UNKNOWN_";
  }
  if (name === "shell") return `$(${again(rest)})`;
  if (name === "strip" || name === "abspath" || name === "realpath") return again(rest);
  if (name === "call") {
    const [called = "", ...values] = again(rest).split(",");
    return again(makefile.variables.get(called.trim()) ?? "", {
      ...locals,
      ...Object.fromEntries(values.map((value, at) => [at + 1, value])),
    });
  }
  // The last argument of these is the text that results, if any does.
  return name === "foreach" || name === "if"
    ? again(rest.replace(name === "if" ? /^[^,]*,/ : /^[^,]*,[^,]*,/, ""))
    : "$UNKNOWN_";
}

function closing(text: string, start: number): number {
  const [opener, closer] = text[start] === "(" ? "()" : "{}";
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    if (text[index] === opener) depth++;
    else if (text[index] === closer && --depth === 0) return index;
  }
  return text.length;
}
