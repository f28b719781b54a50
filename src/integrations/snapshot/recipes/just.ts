import { dirname, resolve } from "node:path";
import { isShellScript, type Task } from "../../../shell/disk.ts";
import { findUp } from "../files.ts";
import { addStep, type Cookbook, fillTemplate, overridesOf, readSource, visitAll } from "./steps.ts";

type Recipe = { path: string; parameters: string[]; needs: string[]; lines: string[] };

const NAMES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const HEADER = /^@?([\w-]+)((?:"[^"]*"|'[^']*'|[^:"'])*):(?!=)(.*)$/;

export function justSteps(task: Task, cookbook: Cookbook): void {
  const root = task.file === undefined ? findUp(task.directory, NAMES) : resolve(task.directory, task.file);
  if (root === undefined) return;
  const [recipes, aliases, values] = [new Map<string, Recipe>(), new Map<string, string>(), new Map<string, string>()];
  visitAll([root], (path) => {
    const lines = readSource(path, cookbook, (text) => text.replace(/\\\n\s*/g, " ").split("\n")) ?? [];
    if (lines.length > 0) cookbook.sources.add(path);
    const [imported, atOnce]: [string[], string[]] = [[], []];
    let recipe: Recipe | undefined;
    for (const line of lines) {
      if (/^\s|^$/.test(line)) {
        recipe?.lines.push(line.trim());
        continue;
      }
      recipe = undefined;
      const [, kind, variable, value = ""] = /^(?:(alias|export|set) +)?([\w-]+) *:= *(.*)$/.exec(line) ?? [];
      const [, file, module] = /^import\?? +["']([^"']+)|^mod\?? +([\w-]+)/.exec(line) ?? [];
      const [, name, parameters = "", needs = ""] = HEADER.exec(line.slice(0, 2000)) ?? [];
      if (variable !== undefined && kind === "alias") aliases.set(variable, value.trim());
      else if (variable !== undefined) {
        atOnce.push(...[...value.matchAll(/`([^`]+)`/g)].map(([, command = ""]) => command));
        const plain = /^(["'])([^"']*)\1\s*(?:#.*)?$/.exec(value)?.[2];
        if (plain !== undefined) values.set(variable, plain);
      } else if (file !== undefined) imported.push(resolve(dirname(path), file));
      else if (module !== undefined)
        imported.push(...[".just", "/mod.just", "/justfile"].map((end) => resolve(dirname(path), module + end)));
      else if (name !== undefined) {
        const bare = needs.replace(/"[^"]*"|'[^']*'|#.*/g, "");
        recipe = {
          path,
          parameters: parameters.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [],
          needs: bare.match(/[\w-]+/g) ?? [],
          lines: [],
        };
        // A module's recipe may have the name of another, and both then count.
        const earlier = recipes.get(name);
        if (earlier !== undefined) earlier.needs.push(`${name} in ${path}`);
        recipes.set(earlier === undefined ? name : `${name} in ${path}`, recipe);
      }
    }
    addStep(cookbook, task, path, "(variables)", atOnce, dirname(root));
    return imported;
  });

  const given = task.words.filter((word) => !/^\w+=/.test(word));
  const typed = task.name.replace(/^.*::/, "") || (recipes.keys().next().value ?? "");
  const wanted = aliases.get(typed) ?? typed;
  visitAll([wanted], (name) => {
    const recipe = recipes.get(name);
    if (recipe === undefined) return [];
    const own = recipe.parameters.flatMap((parameter, index): [string, string][] => {
      const [, repeats, key = "", fallback] = /^([+*]?)\$?([\w-]+)(?:=["'](.*)["'])?/.exec(parameter) ?? [];
      const value = (name === wanted && given.slice(index, repeats ? undefined : index + 1).join(" ")) || fallback;
      return value === undefined ? [] : [[key, value]];
    });
    const known = new Map([...values, ...overridesOf(task), ...own]);
    const lines = recipe.lines.map((line) => fillTemplate(line, known));
    const isScript = lines[0]?.startsWith("#!") === true;
    const commands = isScript ? [lines.join("\n")] : lines.map((line) => line.replace(/^[@-]+/, ""));
    if (!isScript || isShellScript(recipe.path, commands[0] ?? ""))
      addStep(cookbook, task, recipe.path, name, commands, dirname(root));
    return recipe.needs;
  });
}
