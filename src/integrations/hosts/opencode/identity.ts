import { join } from "node:path";
import { isJsonObject, type Json } from "../../../model/json.ts";
import { readJsonObject } from "../../hooks/local-files.ts";
import { nameIn, optionalText } from "../../hooks/payload.ts";
import { lastingAwsCredential } from "../aws-account.ts";
import type { Identity } from "../host.ts";
import { claimsOf } from "../token-claims.ts";
import { dataDirectory } from "./own-files.ts";

/** For a provider that takes no key, what chooses the account. */
const CLOUDS: [provider: RegExp, variables: string[]][] = [
  [/^amazon-bedrock/, ["AWS_BEARER_TOKEN_BEDROCK", "AWS_ACCESS_KEY_ID", "AWS_PROFILE", "AWS_ROLE_ARN"]],
  [/^google-vertex/, ["GOOGLE_APPLICATION_CREDENTIALS"]],
];

/** The account at the model's provider, which the plugin reports with the key that opencode chose for it. */
export function identityOf(provider: Json | undefined, env: NodeJS.ProcessEnv): Identity | undefined {
  if (!isJsonObject(provider)) return undefined;
  const kind = nameIn(provider, "id");
  const login = readJsonObject(join(dataDirectory(env), "auth.json"))?.[kind];
  if (optionalText(login, "type") === "oauth") {
    const user = optionalText(claimsOf(optionalText(login, "access") ?? ""), "sub");
    if (user) return { id: `${kind}:${user}`, organization: optionalText(login, "accountId") };
    return { kind, secret: optionalText(login, "refresh") ?? "" };
  }
  const key = lastingAwsCredential(optionalText(provider, "key"));
  const variables = CLOUDS.find(([name]) => name.test(kind))?.[1] ?? [];
  const chosen = variables.map((name) => lastingAwsCredential(env[name]));
  return { kind, secret: key || JSON.stringify([provider.place, chosen]) };
}
