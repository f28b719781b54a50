import { join } from "node:path";
import type { JsonObject } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { Identity } from "../host.ts";
import { settingsDirectory } from "./own-files.ts";

/** These choose the account, and Copilot keeps them from its hooks. */
export const HIDDEN_VARIABLES: string[] = ["COPILOT_GITHUB_TOKEN", "GITHUB_TOKEN", "COPILOT_PROVIDER_BASE_URL"];

export async function identity(_start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined> {
  if (env.GH_TOKEN) return { kind: "token", secret: env.GH_TOKEN };
  const text = readText(join(settingsDirectory(env), "config.json"));
  if (!text?.includes("lastLoggedInUser")) return undefined;
  const { parse } = await import("jsonc-parser");
  const user = (parse(text) as JsonObject | undefined)?.lastLoggedInUser;
  const id = optionalText(user, "login");
  return id ? { id, organization: optionalText(user, "host") } : undefined;
}
