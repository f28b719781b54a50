import { join } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { settingsDirectory } from "./identity.ts";

export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  // The usual directory too, for a Codex that is started without the variable.
  const personal = [settingsDirectory(env), settingsDirectory({ HOME: env.HOME })].flatMap(
    (directory): ProtectedPath[] => [
      { path: join(directory, "hooks.json"), kind: "HOOKS" },
      // It says which hooks are trusted.
      { path: join(directory, "config.toml"), kind: "HOOKS" },
      { path: join(directory, "auth.json"), kind: "SECRET" },
      { path: join(directory, ".credentials.json"), kind: "SECRET" },
      // Codex adds it to the environment of its hooks.
      { path: join(directory, ".env"), kind: "SECRET" },
    ],
  );
  const others = [join(start, ".codex/hooks.json"), join(start, ".codex/config.toml"), "/etc/codex"];
  return [...personal, ...others.map((path) => ({ path, kind: "FIXED" as const }))];
}
