import { join, resolve } from "node:path";
import { SetupError } from "../../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../../model/json.ts";
import { homeOf, readJsonObject, readText } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { Identity } from "../host.ts";
import { claimsOf } from "../token-claims.ts";

export function settingsDirectory(env: NodeJS.ProcessEnv): string {
  return resolve(env.CODEX_HOME || join(homeOf(env), ".codex"));
}

/** OPENAI_API_KEY in the environment is not among these: Codex does not let it override a login. */
export async function identity(_start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined> {
  const chosen = await providerKey(env);
  if (chosen) return { kind: "api-key", secret: chosen };
  const login = savedLogin(env);
  // `codex exec` uses this key and Codex in an editor does not. A hook cannot tell which it serves, so it binds both.
  const key = env.CODEX_API_KEY?.trim();
  if (key) return { kind: "api-key", secret: JSON.stringify([key, login]) };
  return env.CODEX_ACCESS_TOKEN ? { kind: "token", secret: env.CODEX_ACCESS_TOKEN } : login;
}

function savedLogin(env: NodeJS.ProcessEnv): Identity | undefined {
  const file = join(settingsDirectory(env), "auth.json");
  const auth = readJsonObject(file);
  const saved = optionalText(auth, "OPENAI_API_KEY");
  const token = optionalText(auth?.tokens, "id_token");
  if (saved && (!token || (auth?.auth_mode ?? "apikey") === "apikey")) return { kind: "api-key", secret: saved };
  if (!token) return undefined;

  const claims = claimsOf(token)?.["https://api.openai.com/auth"];
  const id = optionalText(claims, "chatgpt_user_id") || optionalText(claims, "user_id");
  if (!id) throw new SetupError(`The login in ${file} names no user. Run codex login again.`);
  // Requests go to the workspace that is saved beside the token.
  return { id, organization: optionalText(auth?.tokens, "account_id") || optionalText(claims, "chatgpt_account_id") };
}

/** The key of a model provider that config.toml chooses in place of the login. */
async function providerKey(env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const file = join(settingsDirectory(env), "config.toml");
  const text = readText(file) ?? "";
  // Most files name no such key, and then the parser is not loaded.
  if (!/env_key|bearer_token/.test(text)) return undefined;
  const { parse } = await import("smol-toml");
  let config: JsonObject;
  try {
    config = parse(text, { integersAsBigInt: "asNeeded" }) as JsonObject;
  } catch {
    throw new SetupError(`${file} is not valid TOML. Repair it.`);
  }
  const providers = isJsonObject(config.model_providers) ? config.model_providers : {};
  const provider = providers[optionalText(config, "model_provider") ?? "openai"];
  return env[optionalText(provider, "env_key") ?? ""] || optionalText(provider, "experimental_bearer_token");
}
