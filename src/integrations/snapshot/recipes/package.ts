import { dirname, join, resolve } from "node:path";
import type { Task } from "../../../shell/disk.ts";
import { expandPattern, findUp, matcherOf, readText } from "../files.ts";
import { type Cookbook, readSource, recordOf, textsOf } from "./steps.ts";

type Package = { path: string; manifest: Record<string, unknown> };

/** A package script with its `pre` and `post` steps. Only these are bound, so the rest of the file may change. */
export function packageSteps(task: Task, cookbook: Cookbook): void {
  const open = (path: string | undefined): Package[] =>
    path === undefined ? [] : [{ path, manifest: recordOf(readSource(path, cookbook, JSON.parse)) }];
  const [nearest] = open(findUp(task.directory, ["package.json"]));
  if (nearest === undefined) return;
  const fits = matcherOf(task.name.replace(/^.*#/, ""));
  for (const { path, manifest } of task.words.length === 0 ? [nearest] : workspacesOf(nearest, task, open)) {
    for (const [name, text] of Object.entries(recordOf(manifest.scripts))) {
      if (typeof text !== "string" || !(fits(name) || fits(name.replace(/^(?:pre|post)/, "")))) continue;
      cookbook.steps.set(`${path}#${name}`, { path, text: text.replaceAll("\0", "").toWellFormed() });
      if (text.includes("npm_package_")) cookbook.sources.add(path);
    }
  }
}

/** Those that the filters name plainly. Any other filter could choose any of them. */
function workspacesOf(
  nearest: Package,
  { words, directory }: Task,
  open: (path: string | undefined) => Package[],
): Package[] {
  const pnpmFile = findUp(directory, ["pnpm-workspace.yaml"]);
  const [root = nearest] = nearest.manifest.workspaces
    ? []
    : open(findUp(dirname(dirname(nearest.path)), ["package.json"]));
  const { workspaces } = root.manifest;
  const listed = pnpmFile === undefined ? "" : (readText(pnpmFile, 65_536)?.text ?? "");
  const patterns = [
    ...[...textsOf(workspaces), ...textsOf(recordOf(workspaces).packages)].map((each) =>
      join(dirname(root.path), each),
    ),
    ...[...listed.matchAll(/(?:^\s*- *|[[,] *)["']?([\w.*/@-]+)/gm)].map(([, each = ""]) =>
      join(dirname(pnpmFile ?? ""), each),
    ),
  ];
  const all = [...new Set(patterns.flatMap((pattern) => expandPattern(`${pattern}/package.json`)))].flatMap(open);
  const named = words.map((word) =>
    all.filter(({ path, manifest }) => manifest.name === word || dirname(path) === resolve(directory, word)),
  );
  return named.every((each) => each.length > 0) ? named.flat() : all.length > 0 ? all : [nearest];
}
