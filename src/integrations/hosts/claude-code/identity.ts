import { join, resolve } from "node:path";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { homeOf, readJsonObject } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import { lastingAwsCredential } from "../aws-account.ts";
import type { Identity } from "../host.ts";

const AWS = ["AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_ROLE_ARN"];
const GOOGLE = ["GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_PROJECT"];

/** The switch for each cloud, in order of precedence, and the variables that choose an account there. */
const CLOUDS: Record<string, string[]> = {
  BEDROCK: ["AWS_BEARER_TOKEN_BEDROCK", ...AWS],
  FOUNDRY: ["ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_RESOURCE", "ANTHROPIC_FOUNDRY_BASE_URL", "AZURE_CLIENT_ID"],
  ANTHROPIC_AWS: ["ANTHROPIC_AWS_WORKSPACE_ID", "ANTHROPIC_AWS_API_KEY", ...AWS],
  ANTHROPIC_GOOGLE_CLOUD: ["ANTHROPIC_GOOGLE_CLOUD_WORKSPACE_ID", "ANTHROPIC_GOOGLE_CLOUD_PROJECT", ...GOOGLE],
  MANTLE: ["AWS_BEARER_TOKEN_BEDROCK", ...AWS],
  VERTEX: ["ANTHROPIC_VERTEX_PROJECT_ID", ...GOOGLE],
};

export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? "");
}

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(homeOf(env), ".claude"));
}

/** The settings files that apply to an agent started here, the one that wins first. */
export function settingsFiles(start: string, env: NodeJS.ProcessEnv): string[] {
  const project = ["settings.local.json", "settings.json"].map((name) => join(start, ".claude", name));
  return [...new Set([...project, join(settingsDirectory(env), "settings.json")])];
}

/** In Claude Code's own order of precedence. */
export async function identity(start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined> {
  for (const [cloud, names] of Object.entries(CLOUDS)) {
    if (isOn(env[`CLAUDE_CODE_USE_${cloud}`])) {
      const values = names.map((name) => lastingAwsCredential(env[name]));
      return { kind: cloud.toLowerCase().replaceAll("_", "-"), secret: JSON.stringify(values) };
    }
  }
  if (env.ANTHROPIC_AUTH_TOKEN) return { kind: "token", secret: env.ANTHROPIC_AUTH_TOKEN };

  const state = readJsonObject(join(env.CLAUDE_CONFIG_DIR || homeOf(env), ".claude.json"));
  const key = env.ANTHROPIC_API_KEY;
  if (key && !isDeclined(key, state, env)) return { kind: "api-key", secret: key };
  for (const file of settingsFiles(start, env)) {
    // The helper is named, not run: it may be slow, and a repository can choose it.
    const helper = optionalText(readJsonObject(file), "apiKeyHelper");
    if (helper) return { kind: "key-helper", secret: helper };
  }
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return { kind: "token", secret: env.CLAUDE_CODE_OAUTH_TOKEN };

  const id = optionalText(state?.oauthAccount, "accountUuid");
  if (id) return { id, organization: optionalText(state?.oauthAccount, "organizationUuid") };
  const saved = optionalText(state, "primaryApiKey");
  return saved ? { kind: "api-key", secret: saved } : undefined;
}

/** At a terminal, Claude Code asks once whether to use a key from the environment, and keeps a refusal by its end. */
function isDeclined(key: string, state: JsonObject | undefined, env: NodeJS.ProcessEnv): boolean {
  const answers = state?.customApiKeyResponses;
  const rejected = isJsonObject(answers) ? answers.rejected : undefined;
  return env.CLAUDE_CODE_ENTRYPOINT === "cli" && Array.isArray(rejected) && rejected.includes(key.slice(-20));
}
