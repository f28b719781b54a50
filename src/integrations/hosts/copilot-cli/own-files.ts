import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { isLink } from "../../hooks/file-targets.ts";
import { homeOf } from "../../hooks/local-files.ts";
import { findRepository } from "../../workplace/repository.ts";

export const MANAGED_DIRECTORY = "/etc/github-copilot";
export const MANAGED_FILE = "policy.d/50-throughline.json";

/** What `install` writes, in the settings directory. */
export const HOOKS_FILE = "hooks/throughline.json";

/** They can switch hooks off. */
export const PROJECT_SETTINGS: string[] = [".github/copilot/settings.local.json", ".github/copilot/settings.json"];

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.COPILOT_HOME || join(homeOf(env), ".copilot"));
}

/** It takes some of a project's settings from where it was started, and some from the top of the worktree. */
export function projectFiles(start: string, names: string[]): string[] {
  const directories = new Set([start, findRepository(start)?.root ?? start]);
  return [...directories].flatMap((directory) => names.map((name) => join(directory, name)));
}

/** Any other hook, extension or plugin can change a call that was allowed. */
export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  // The usual directory too, for a Copilot that is started without the variable.
  const personal = [settingsDirectory(env), settingsDirectory({ HOME: env.HOME })].flatMap((directory) => {
    const named = (names: string, kind: ProtectedPath["kind"]): ProtectedPath[] =>
      names.split(" ").map((name) => ({ path: join(directory, name), kind }));
    return [
      ...named(`hooks ${HOOKS_FILE} settings.json extensions`, "HOOKS"),
      ...named("config.json providers.json mcp-oauth-config mcp-secrets", "SECRET"),
    ];
  });
  // The policy knows the JSON files in .github/hooks by name, and leaves the scripts there to be approved.
  const linked = projectFiles(start, [".github/hooks"]).filter(isLink);
  const project = [...projectFiles(start, [...PROJECT_SETTINGS, ".github/extensions"]), ...linked];
  // To name them forbids deleting .github. Where Copilot has never run, the policy's names do.
  const hasRun = existsSync(settingsDirectory(env));
  return [
    ...personal,
    ...[...(hasRun ? project : []), MANAGED_DIRECTORY].map((path) => ({ path, kind: "FIXED" as const })),
  ];
}
