import { join } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { homeOf } from "../../hooks/local-files.ts";
import { settingsDirectory, settingsFiles } from "./identity.ts";

export const MANAGED_DIRECTORY: string =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

/** The copy that it keeps of an organization's server-managed settings. */
export const REMOTE_SETTINGS = "remote-settings.json";

export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  // The usual directory too, for a Claude Code that is started without the variable.
  const personal = [env, { HOME: env.HOME }].flatMap((each): ProtectedPath[] => [
    { path: join(settingsDirectory(each), "settings.json"), kind: "HOOKS" },
    { path: join(settingsDirectory(each), REMOTE_SETTINGS), kind: "FIXED" },
    { path: join(settingsDirectory(each), ".credentials.json"), kind: "SECRET" },
    { path: join(each.CLAUDE_CONFIG_DIR || homeOf(each), ".claude.json"), kind: "SECRET" },
  ]);
  const others = [...settingsFiles(start, env).slice(0, 2), MANAGED_DIRECTORY];
  return [...personal, ...others.map((path) => ({ path, kind: "FIXED" as const }))];
}
