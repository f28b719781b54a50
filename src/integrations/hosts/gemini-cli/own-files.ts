import { dirname, join } from "node:path";
import type { ProtectedPath } from "../../../model/session.ts";
import { managedFiles, runtimeDirectory, settingsDirectory } from "./identity.ts";

/** Gemini CLI adds `.env` to the environment of its hooks. */
const SECRETS = [
  ...["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"],
  ...["mcp-oauth-tokens.json", "a2a-oauth-tokens.json", ".env"],
];

/** In a folder that this file does not trust, Gemini CLI runs none of the hooks in its settings. */
export function trustFile(env: NodeJS.ProcessEnv): string {
  return env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(runtimeDirectory(env), "trustedFolders.json");
}

export function ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[] {
  // The usual places too, for a Gemini CLI that is started without the variables.
  const personal = [env, { HOME: env.HOME }].flatMap((each): ProtectedPath[] => [
    { path: join(settingsDirectory(each), "settings.json"), kind: "HOOKS" },
    { path: trustFile(each), kind: "HOOKS" },
    ...SECRETS.map((name) => ({ path: join(settingsDirectory(each), name), kind: "SECRET" as const })),
  ]);
  const project = ["settings.json", ".env"].map((name) => join(start, ".gemini", name));
  const others = [...project, dirname(managedFiles({})[0]), ...managedFiles(env)];
  return [...personal, ...others.map((path) => ({ path, kind: "FIXED" as const }))];
}
