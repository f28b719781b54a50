// How a team's Rego is laid over the built-in Rego.
import { join } from "node:path";
import { SetupError } from "../../model/errors.ts";
import type { Files, Sources } from "../runtime/revisions.ts";
import type { Settings } from "../settings.ts";

/** A file here takes the place of the built-in one with the rest of its path. */
export const REPLACE = "replace/";

const BUILT_IN = "built-in/";

/** opa reads a colon in a path as a prefix for data. */
const TEAM_PATH = /^(rules|lib|replace)(\/(?!\.)[^/\\:\p{C}]{1,100}){1,8}\.rego$/u;

export function replacedPaths({ team }: Pick<Sources, "team">): string[] {
  return Object.keys(team).flatMap((path) => (path.startsWith(REPLACE) ? [path.slice(REPLACE.length)] : []));
}

/** The files that are compiled. A team's keep their own paths, so that an error names the file that they edit. */
export function filesToCompile({ builtIn, team }: Omit<Sources, "settings">, directory: string = ""): Files {
  for (const path of Object.keys(team)) {
    if (!TEAM_PATH.test(path)) {
      throw new SetupError(
        `${join(directory, path)}: Rego goes under rules/, lib/ or replace/, in a .rego file with a plain name.`,
      );
    }
  }
  const replaced = replacedPaths({ team });
  const unknown = replaced.find((path) => !Object.hasOwn(builtIn, path));
  if (unknown !== undefined) {
    const remedy = "`throughline policy replace DIRECTORY` names those that there are.";
    throw new SetupError(
      `${join(directory, REPLACE, unknown)}: there is no built-in file ${unknown} to replace. ${remedy}`,
    );
  }
  const kept = Object.entries(builtIn).filter(([path]) => !replaced.includes(path));
  return { ...Object.fromEntries(kept.map(([path, text]) => [BUILT_IN + path, text])), ...team };
}

/** No schema describes a team's own data, and a rule that reads a key which is not there would silently never fire. */
export function requireTeamData(team: Files, settings: Settings, directory: string = ""): void {
  for (const [path, text] of Object.entries(team)) {
    for (const [position, line] of text.split("\n").entries()) {
      const code = line.replace(/`[^`]*`|"(?:[^"\\]|\\.)*"|#.*/g, "");
      for (const [name, key = ""] of code.matchAll(/\bdata\.settings\.team\.(\w+)/g)) {
        if (!Object.hasOwn(settings.team, key)) {
          throw new SetupError(
            `${join(directory, path)}:${position + 1}: it reads ${name}, and the settings have no team.${key}.`,
          );
        }
      }
    }
  }
}
