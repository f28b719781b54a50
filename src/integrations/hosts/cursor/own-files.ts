import { join, resolve } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { homeOf } from "../../hooks/local-files.ts";

export const MANAGED = { darwin: "/Library/Application Support/Cursor", linux: "/etc/cursor" } as const;

export const MANAGED_FILE: string = join(process.platform === "darwin" ? MANAGED.darwin : MANAGED.linux, "hooks.json");

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(homeOf(env), ".cursor");
}

/** The project's hooks, and the person's. */
export function hooksFiles(start: string, env: NodeJS.ProcessEnv): string[] {
  return [...new Set([join(start, ".cursor", "hooks.json"), join(settingsDirectory(env), "hooks.json")])];
}

export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  const configs = [env.XDG_CONFIG_HOME || [], join(homeOf(env), ".config")].flat();
  const editors = process.platform === "darwin" ? [join(homeOf(env), "Library/Application Support")] : configs;
  // The command-line agent's login, and the database in which the editor keeps its own.
  const logins = [
    join(settingsDirectory(env), "auth.json"),
    ...configs.map((directory) => join(directory, "cursor/auth.json")),
    ...editors.map((directory) => join(directory, "Cursor/User/globalStorage")),
  ];
  return [
    { path: join(settingsDirectory(env), "hooks.json"), kind: "HOOKS" },
    ...logins.map((path) => ({ path, kind: "SECRET" as const })),
    ...[join(start, ".cursor/hooks.json"), MANAGED_FILE].map((path) => ({ path, kind: "FIXED" as const })),
  ];
}
