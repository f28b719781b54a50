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

/** Strings and comments. */
const NOT_CODE = /`[^`]*`|"(?:[^"\\]|\\.)*"|#.*/g;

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
  return Object.fromEntries([
    ...kept.map(([path, text]) => [BUILT_IN + path, text]),
    ...Object.entries(team).map(([path, text]) => [path, withOneGlob(text)]),
  ]);
}

/** Makes `glob.match` name policies/lib/glob.rego's. The import comes last, so that no line moves. */
function withOneGlob(text: string): string {
  // Under a name of its own, since a team may have a variable called glob.
  const renamed = text.replace(new RegExp(`${NOT_CODE.source}|(?<![\\w.])(glob)\\.match\\b`, "g"), (found, call) =>
    call ? "throughline_glob.match" : found,
  );
  return renamed === text ? text : `${renamed}\nimport data.throughline.lib.glob as throughline_glob\n`;
}

/** No schema describes a team's own data, and a rule that reads a key which is not there would silently never fire. */
export function requireTeamData(team: Files, settings: Settings, directory: string = ""): void {
  for (const [path, text] of Object.entries(team)) {
    for (const [position, line] of text.split("\n").entries()) {
      for (const [name, key = ""] of line.replace(NOT_CODE, "").matchAll(/\bdata\.settings\.team\.(\w+)/g)) {
        if (!Object.hasOwn(settings.team, key)) {
          throw new SetupError(
            `${join(directory, path)}:${position + 1}: it reads ${name}, and the settings have no team.${key}.`,
          );
        }
      }
    }
  }
}
