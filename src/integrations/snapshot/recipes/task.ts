import { dirname, join, resolve } from "node:path";
import { parse } from "yaml";
import type { Task } from "../../../shell/disk.ts";
import { findUp, matcherOf, statOf } from "../files.ts";
import {
  addStep,
  type Cookbook,
  fillTemplate,
  listOf,
  overridesOf,
  readSource,
  recordOf,
  textsOf,
  visitAll,
} from "./steps.ts";

type Defined = {
  path: string;
  prefix: string;
  names: string[];
  fields: Record<string, unknown>;
  shared: unknown;
  root: string;
};

const MAX_INCLUDES = 100;

const NAMES = ["Taskfile", "taskfile"].flatMap((stem) =>
  ["yml", "yaml", "dist.yml", "dist.yaml"].map((end) => `${stem}.${end}`),
);

export function taskSteps(task: Task, cookbook: Cookbook): void {
  const first = task.file === undefined ? findUp(task.directory, NAMES) : fileAt(resolve(task.directory, task.file));
  if (first === undefined) return;
  const defined: Defined[] = [];
  const files = [{ path: first, prefix: "", root: dirname(first) }];
  for (const { path, prefix, root } of files) {
    const { tasks, vars, env, includes } = recordOf(
      readSource(path, cookbook, (text) => parse(text, { merge: true, logLevel: "error" })),
    );
    cookbook.sources.add(path);
    addStep(cookbook, task, path, "(variables)", commandsIn([vars, env]), root);
    for (const [name, value] of Object.entries(recordOf(tasks))) {
      const fields = typeof value === "string" || Array.isArray(value) ? { cmds: value } : recordOf(value);
      defined.push({
        path,
        prefix,
        names: [name, ...textsOf(fields.aliases)].map((each) => prefix + each),
        fields,
        shared: vars,
        root,
      });
    }
    for (const [name, value] of Object.entries(recordOf(includes))) {
      const { taskfile = value, dir = ".", flatten } = recordOf(value);
      const included = fileAt(resolve(dirname(path), String(taskfile)));
      if (included === undefined || files.length >= MAX_INCLUDES) continue;
      files.push({ path: included, prefix: flatten ? prefix : `${prefix}${name}:`, root: resolve(root, String(dir)) });
    }
  }

  visitAll([task.name || "default"], (wanted) =>
    defined
      .filter(({ names }) => names.some((name) => name === `${wanted}:default` || matcherOf(name)(wanted)))
      .flatMap(({ path, prefix, names, fields, shared, root }) => {
        const plain = Object.entries({ ...recordOf(shared), ...recordOf(fields.vars) }).filter(
          ([, value]) => typeof value !== "object",
        );
        const values = new Map([
          ["ROOT_DIR", dirname(first)],
          ["TASKFILE_DIR", dirname(path)],
          ...plain.map(([name, value]): [string, string] => [name, String(value)]),
          ...overridesOf(task),
        ]);
        const items = [fields.preconditions, fields.status, fields.cmd, fields.cmds]
          .flatMap(listOf)
          .flatMap((item) => [item, recordOf(item).defer]);
        const own = items.flatMap((item) => [
          ...textsOf(item),
          ...textsOf(recordOf(item).cmd),
          ...textsOf(recordOf(item).sh),
        ]);
        const commands = [...commandsIn([fields.vars, fields.env]), ...own].map((command) =>
          fillTemplate(command, values),
        );
        const [place = "."] = textsOf(fields.dir).map((each) => fillTemplate(each, values));
        addStep(cookbook, task, path, names[0] ?? wanted, commands, place.includes("$") ? root : resolve(root, place));
        const called = [
          ...textsOf(fields.deps),
          ...[...listOf(fields.deps), ...items].flatMap((item) => textsOf(recordOf(item).task)),
        ];
        return called.map((name) => (name.startsWith(":") ? name.slice(1) : prefix + name));
      }),
  );
}

function fileAt(path: string): string | undefined {
  return [path, ...NAMES.map((name) => join(path, name))].find((each) => statOf(each)?.isFile());
}

/** The commands that give variables their values. */
function commandsIn(tables: unknown[]): string[] {
  return tables.flatMap((table) => Object.values(recordOf(table))).flatMap((value) => textsOf(recordOf(value).sh));
}
