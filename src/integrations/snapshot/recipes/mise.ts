import { dirname, join, relative, resolve } from "node:path";
import { parse } from "smol-toml";
import type { Task } from "../../../shell/disk.ts";
import { commandLine } from "../../command-line.ts";
import { filesBelow, matcherOf, readText } from "../files.ts";
import { addStep, type Cookbook, fillTemplate, listOf, readSource, recordOf, textsOf, visitAll } from "./steps.ts";

type Defined = {
  path: string;
  root: string;
  name: string;
  fields: Record<string, unknown>;
  values: Map<string, string>;
};

const CONFIGS = [
  "mise.local.toml",
  ".mise.local.toml",
  "mise.toml",
  ".mise.toml",
  "mise/config.toml",
  ".mise/config.toml",
  ".config/mise.toml",
  ".config/mise/config.toml",
];
const FOLDERS = ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

/** Tasks in the configuration and tasks that are files, from this directory upwards. */
export function miseSteps(task: Task, cookbook: Cookbook): void {
  const defined: Defined[] = [];
  for (let root = task.directory; root !== "/"; root = dirname(root)) defined.push(...tasksIn(root, cookbook));
  visitAll([task.name || "default"], (wanted) => {
    const fits = matcherOf(wanted);
    return defined
      .filter(({ name, fields }) => [name, ...textsOf(fields.alias)].some(fits))
      .flatMap(({ path, root, name, fields, values }) => {
        cookbook.sources.add(path);
        const files = textsOf(fields.file).map((file) => commandLine([resolve(root, file)]));
        const commands = [...textsOf(fields.run).map((command) => fillTemplate(command, values)), ...files];
        const [place = "."] = textsOf(fields.dir).map((each) => fillTemplate(each, values));
        addStep(cookbook, task, path, name, commands, place.includes("$") ? task.directory : resolve(root, place));
        const called = [
          fields.depends,
          fields.depends_post,
          listOf(fields.run).filter((each) => typeof each !== "string"),
        ];
        return called
          .flatMap(listOf)
          .flatMap((each) => [...textsOf(each), ...textsOf(recordOf(each).task), ...textsOf(recordOf(each).tasks)])
          .map((each) => each.split(" ").find((word) => !word.includes("=")) ?? "");
      });
  });
}

function tasksIn(root: string, cookbook: Cookbook): Defined[] {
  const folders = FOLDERS.map((folder) => join(root, folder));
  const configured = CONFIGS.map((name) => join(root, name)).flatMap((path) => {
    const { tasks, vars, task_config } = recordOf(readSource(path, cookbook, parse));
    folders.push(...textsOf(recordOf(task_config).includes).map((folder) => resolve(root, folder)));
    const variables = Object.entries(recordOf(vars)).map(([name, value]): [string, string] => [
      `vars.${name}`,
      String(value),
    ]);
    const values = new Map([...variables, ["config_root", root]]);
    return Object.entries(recordOf(tasks)).map(([name, value]) => {
      const isShort = typeof value === "string" || Array.isArray(value);
      return { path, root, name, fields: isShort ? { run: value } : recordOf(value), values };
    });
  });
  const files = [...new Set(folders)].flatMap((folder) =>
    filesBelow(folder).map((path): Defined => {
      const name = relative(folder, path)
        .replaceAll("/", ":")
        .replace(/:_default$/, "");
      const header = readText(path, 4096)?.text ?? "";
      const listed = (key: string): string[] =>
        [...header.matchAll(new RegExp(`MISE\\]? ${key}\\w* *=(.*)`, "g"))].flatMap(
          ([, list = ""]) => list.match(/(?<=["'])[\w:*.-][^"']*(?=["'])/g) ?? [],
        );
      const fields = {
        file: path,
        alias: [name.replace(/\.\w+$/, ""), ...listed("alias")],
        depends: listed("depends"),
      };
      return { path, root, name, fields, values: new Map() };
    }),
  );
  return [...configured, ...files];
}
