// A team's policy project: settings.yaml, Rego under rules/, lib/ and replace/, and case files under cases/.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../model/errors.ts";
import { readTextFile } from "../data-file.ts";
import type { Files } from "../runtime/revisions.ts";
import { parseSettings, type Settings } from "../settings.ts";
import { type Case, readCases } from "./cases.ts";

export type Project = {
  directory: string;
  settingsText: string;
  settings: Settings;
  rego: Files;
  tests: Files;
  cases: Case[];
};

export const SETTINGS_FILE = "settings.yaml";

export function readProject(directory: string): Project {
  const settingsPath = join(directory, SETTINGS_FILE);
  if (!existsSync(settingsPath)) {
    throw new SetupError(
      `There is no ${settingsPath}. Name a policy project, or make one with \`throughline policy init\`.`,
    );
  }
  const settingsText = readTextFile(settingsPath);
  const paths = filesUnder(directory, "");
  const isCaseFile = (path: string): boolean => /^cases\/.*\.(ya?ml|json)$/i.test(path);
  // These would be passed over, and the build would succeed without them.
  for (const path of paths.filter((each) => /\.ya?ml$/i.test(each) && !isCaseFile(each) && each !== SETTINGS_FILE)) {
    const file = join(directory, path);
    if (/^settings\.ya?ml$/i.test(path)) throw new SetupError(`${file}: only ${SETTINGS_FILE} is read. Merge the two.`);
    if (/^\uFEFF?cases:.*\bexpect:/ms.test(readFileSync(file, "utf8")))
      throw new SetupError(`${file}: case files go under cases/.`);
  }
  // A checkout on Windows must give the same revision as any other.
  const read = (wanted: (path: string) => boolean): Files =>
    Object.fromEntries(
      paths.filter(wanted).map((path) => [path, readTextFile(join(directory, path)).replaceAll("\r\n", "\n")]),
    );
  return {
    directory,
    settingsText,
    settings: parseSettings(settingsText, settingsPath),
    rego: read((path) => /\.rego$/i.test(path) && !path.endsWith("_test.rego")),
    tests: read((path) => path.endsWith("_test.rego")),
    cases: paths.filter(isCaseFile).flatMap((path) => readCases(join(directory, path))),
  };
}

function filesUnder(root: string, prefix: string): string[] {
  const names = readdirSync(join(root, prefix)).filter((name) => !name.startsWith(".") && name !== "node_modules");
  return names.sort().flatMap((name) => {
    const path = prefix + name;
    return statSync(join(root, path), { throwIfNoEntry: false })?.isDirectory() ? filesUnder(root, `${path}/`) : [path];
  });
}
