// Which files and directories a command uses, and so which an approval of it is bound to.
import { dirname, extname, join, resolve } from "node:path";
import type { Run } from "../../shell/findings.ts";
import type { Reading } from "../../shell/parts.ts";
import { worksOnDirectory } from "../../shell/programs/work-trees.ts";
import { expandPattern, filesBelow, readText, statOf } from "./files.ts";
import { fromHome } from "./links.ts";
import { type LocalDisk, MAX_SCRIPT_BYTES } from "./local-disk.ts";
import { visitAll } from "./recipes/steps.ts";

export type Inputs = { files: Set<string>; directories: Set<string> };

/** These change by themselves, so an approval that was bound to one could never be spent. */
const ALIVE = /^\/(?:dev|proc|sys)\/|\/var\/log\/|\.(?:log|db|sqlite3?|pid|sock)$/;

export function inputsOf({ parts, runs }: Reading, local: LocalDisk, home: string | undefined): Inputs {
  const inputs: Inputs = { files: new Set(local.sources), directories: new Set() };
  const add = (path: string, withDirectories: boolean): void => {
    const stats = ALIVE.test(path) ? undefined : statOf(path);
    if (stats?.isFile()) inputs.files.add(path);
    else if (stats?.isDirectory() && withDirectories) inputs.directories.add(path);
  };
  visitAll([...local.scripts], (path) => {
    inputs.files.add(path);
    return importsOf(path);
  });

  // A search prints what it finds and acts on none of it, so all that it passes over is not bound.
  const actsOnTrees = runs.some(
    ({ name, nature }) => nature === "outward" || /^(?:cp|rsync|scp|tar|zip)$/.test(name[0] ?? ""),
  );
  const written = new Set(
    parts.flatMap(({ action, targets }) => (action === "fs.write" || action === "fs.delete" ? targets : [])),
  );
  for (const { action, understood, file, targets, within } of parts) {
    const reads = action === "fs.read" || (action === "fs.mention" && within !== undefined);
    if (!reads || !understood || file?.namesOnly) continue;
    const path = fromHome(targets[0] ?? "", home);
    if (!path.startsWith("/") || (path.includes("/**") && !actsOnTrees)) continue;
    for (const each of file?.glob ? expandPattern(path) : [path]) add(each, file?.tree === true && actsOnTrees);
  }
  for (const run of runs) {
    for (const directory of run.directories.flatMap((each) => (each === null ? [] : fromHome(each, home)))) {
      const isWhole = worksOnDirectory([...run.name, ...run.words.map(({ text }) => text)].join(" "));
      const named = pathsAmong(run, directory, home).filter((path) => !written.has(path));
      for (const path of named) add(path, isWhole || run.nature === "outward" || run.name.join(" ").endsWith(" build"));
      if (isWhole)
        for (const path of [directory, ...named.filter((each) => /compose.*\.ya?ml$/.test(each)).map(dirname)])
          add(path, true);
    }
  }
  visitAll([...inputs.directories], (directory) => {
    inputs.directories.add(directory);
    return runs.some(({ name }) => /^(?:terra|tofu)/.test(name[0] ?? "")) ? modulesOf(directory) : [];
  });
  return inputs;
}

/** The reader knows what the file tools and git do with their arguments. Any other program may read any of them. */
function pathsAmong(run: Run, directory: string, home: string | undefined): string[] {
  if (run.name[0] === "git" || (run.precise && run.nature !== "outward")) return [];
  const words = [...run.leading.flatMap(({ value }) => value ?? []), ...run.words].filter(
    ({ known, text }) => known && text.length < 1024,
  );
  return words.flatMap(({ text, glob }) => {
    const forms = [text, text.replace(/^-[A-Za-z]/, ""), text.replace(/^.*(?:[=@]|\bfileb?:\/\/)/s, "")];
    const paths = [...new Set(forms)]
      .filter((form) => /^[^-\0][^\0]*$/.test(form))
      .map((form) => resolve(directory, fromHome(form, home)));
    // `gh api /` and `kubectl get --raw /` name no directory.
    return paths.filter((path) => path !== "/").flatMap((path) => (glob ? expandPattern(path) : path));
  });
}

/** The project's own modules that a JavaScript or Python script names. */
function importsOf(path: string): string[] {
  const text = readText(path, MAX_SCRIPT_BYTES)?.text ?? "";
  if (path.includes("/node_modules/")) return [];
  const candidates: string[][] = [];
  for (const [, name = ""] of text.matchAll(/(?:from|import|require)[ (]*["'](\.{1,2}\/[^"'\n\0]*)["']/g)) {
    const stem = name.replace(/\.[cm]?js$/, "");
    candidates.push([
      name,
      ...["", "/index"].flatMap((index) => [".js", ".ts", ".mjs", ".cjs", ".json"].map((end) => stem + index + end)),
    ]);
  }
  const isPython = extname(path) === ".py" || /^#!.*python/.test(text);
  for (const [, from = "", names = ""] of isPython
    ? text.matchAll(/^[ \t]*(?:from ([\w.]+) )?import ([\w., ]+)/gm)
    : []) {
    for (const module of [from, ...names.split(",").map((name) => `${from}.${name.trim().split(" ")[0]}`)]) {
      const stem = join(".", ...module.split("."));
      candidates.push([`${stem}.py`, `${stem}/__init__.py`]);
    }
  }
  return candidates.flatMap(
    (names) => names.map((name) => resolve(dirname(path), name)).find((each) => statOf(each)?.isFile()) ?? [],
  );
}

/** Terraform's modules that lie outside the directory. */
function modulesOf(directory: string): string[] {
  return filesBelow(directory)
    .filter((path) => /\.(?:tf|hcl)$/.test(path))
    .flatMap((path) =>
      [...(readText(path, MAX_SCRIPT_BYTES)?.text ?? "").matchAll(/\bsource *= *"(\.\.\/[^"\0]*)"/g)].map(
        ([, source = ""]) => resolve(dirname(path), source),
      ),
    )
    .filter((path) => !path.startsWith(`${directory}/`) && statOf(path)?.isDirectory());
}
