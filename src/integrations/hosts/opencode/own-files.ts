import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { homeOf } from "../../hooks/local-files.ts";
import { findRepository } from "../../workplace/repository.ts";

export const MANAGED = { darwin: "/Library/Application Support/opencode", linux: "/etc/opencode" };

export const MANAGED_DIRECTORY: string = process.platform === "darwin" ? MANAGED.darwin : MANAGED.linux;

/** Each may name plugins, and a plugin runs inside opencode, where it can change a call that was allowed. */
const SETTINGS = ["opencode.json", "opencode.jsonc"];

/** What else it runs from a directory of settings. It installs the packages that package.json lists. */
const CODE = ["plugin", "plugins", "tool", "tools", "package.json", "node_modules", "tui.json", "tui.jsonc"];

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.XDG_CONFIG_HOME || join(homeOf(env), ".config"), "opencode");
}

export function dataDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.XDG_DATA_HOME || join(homeOf(env), ".local/share"), "opencode");
}

export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  const within = (directory: string, names: string[], kind: ProtectedPath["kind"]): ProtectedPath[] =>
    names.map((name) => ({ path: resolve(directory, name), kind }));
  // The usual directories too, for an opencode that is started without the variables.
  const personal = [env, { HOME: env.HOME }].flatMap((each) => [
    ...within(settingsDirectory(each), [...SETTINGS, ...CODE, "config.json", "config"], "HOOKS"),
    ...within(dataDirectory(each), ["auth.json", "mcp-auth.json", "opencode.db", "opencode.db-wal"], "SECRET"),
  ]);
  const directories = upToRoot(start);
  const added = [...directories, homeOf(env)].map((directory) => join(directory, ".opencode"));
  const project = [
    ...directories.flatMap((directory) => within(directory, SETTINGS, "FIXED")),
    ...added.concat(env.OPENCODE_CONFIG_DIR || []).flatMap((each) => within(each, [...SETTINGS, ...CODE], "FIXED")),
  ];
  // To name a file that is not there makes a write of `*.json` ask. Where opencode has never run, the policy's names do.
  const hasRun = existsSync(settingsDirectory(env));
  const others = within(start, [MANAGED_DIRECTORY].concat(env.OPENCODE_CONFIG || []), "FIXED");
  return [...personal, ...(hasRun ? project : []), ...others];
}

/** It reads the settings of each directory from here to the top of the worktree. */
function upToRoot(start: string): string[] {
  const root = findRepository(start)?.root ?? start;
  return start === root ? [start] : [start, ...upToRoot(dirname(start))];
}
