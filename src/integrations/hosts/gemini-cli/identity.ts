import { dirname, join, resolve } from "node:path";
import { isJsonObject, type Json } from "../../../model/json.ts";
import { homeOf, readJsonObject, readText } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { Identity } from "../host.ts";

export const MANAGED = { darwin: "/Library/Application Support/GeminiCli", linux: "/etc/gemini-cli" } as const;

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.GEMINI_CLI_HOME || homeOf(env), ".gemini");
}

/** Where it keeps what it writes as it runs. Its sandbox on macOS shuts it out of the usual place. */
export function runtimeDirectory(env: NodeJS.ProcessEnv): string {
  return env.SANDBOX === "sandbox-exec" ? resolve(settingsDirectory(env), "../.cache/.gemini") : settingsDirectory(env);
}

/** The administrator's settings, and then the administrator's defaults. */
export function managedFiles(env: NodeJS.ProcessEnv): [string, string] {
  const usual = join(process.platform === "darwin" ? MANAGED.darwin : MANAGED.linux, "settings.json");
  const file = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || usual;
  return [file, env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(file), "system-defaults.json")];
}

export function personalFiles(start: string, env: NodeJS.ProcessEnv): string[] {
  return [...new Set([join(start, ".gemini", "settings.json"), join(settingsDirectory(env), "settings.json")])];
}

/** The settings files that apply to an agent started here, the one that wins first. */
export function settingsFiles(start: string, env: NodeJS.ProcessEnv): string[] {
  const [settings, defaults] = managedFiles(env);
  return [settings, ...personalFiles(start, env), defaults];
}

export function settingAt(settings: Json | undefined, ...names: string[]): Json | undefined {
  return names.reduce((value, name) => (isJsonObject(value) ? value[name] : undefined), settings);
}

/** By the kind of sign-in that the settings select, or else that the environment implies. */
export async function identity(start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined> {
  const type = (await selectedType(start, env)) ?? impliedType(env);
  const project = env.GOOGLE_CLOUD_PROJECT || env.GOOGLE_CLOUD_PROJECT_ID;
  if (type === "gemini-api-key" || type === "gateway") {
    return env.GEMINI_API_KEY ? { kind: "api-key", secret: env.GEMINI_API_KEY } : undefined;
  }
  if (type !== "oauth-personal") {
    const secret = JSON.stringify([env.GOOGLE_API_KEY, env.GOOGLE_APPLICATION_CREDENTIALS, project]);
    return type === undefined ? undefined : { kind: type === "vertex-ai" ? "vertex" : "compute", secret };
  }
  if (env.GOOGLE_GENAI_USE_GCA && env.GOOGLE_CLOUD_ACCESS_TOKEN) {
    return { kind: "token", secret: env.GOOGLE_CLOUD_ACCESS_TOKEN };
  }
  const id = optionalText(readJsonObject(join(runtimeDirectory(env), "google_accounts.json")), "active");
  return id ? { id, organization: project } : undefined;
}

async function selectedType(start: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const file of settingsFiles(start, env)) {
    const text = readText(file);
    if (!text?.includes("selectedType")) continue;
    const { parse } = await import("jsonc-parser");
    const type = settingAt(parse(text), "security", "auth", "selectedType");
    if (typeof type === "string" && type !== "") return type;
  }
  return undefined;
}

function impliedType(env: NodeJS.ProcessEnv): string | undefined {
  if (env.GOOGLE_GENAI_USE_GCA === "true") return "oauth-personal";
  if (env.GOOGLE_GENAI_USE_VERTEXAI === "true") return "vertex-ai";
  if (env.GOOGLE_GEMINI_BASE_URL || env.GEMINI_API_KEY) return "gemini-api-key";
  return env.CLOUD_SHELL === "true" || env.GEMINI_CLI_USE_COMPUTE_ADC === "true" ? "cloud-shell" : undefined;
}
