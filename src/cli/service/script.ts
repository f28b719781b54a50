// The service's variables may be secrets, so they are in a script that only its user reads, and not in the unit.
import { delimiter, isAbsolute, resolve } from "node:path";
import { commandLine } from "../../integrations/command-line.ts";
import { lastingCommand } from "../../integrations/install/launcher.ts";
import { realPath } from "../../integrations/workplace/repository.ts";
import type { Config } from "../../server/config.ts";
import { firstWords } from "../../shell/syntax/first-words.ts";

const READ_BY_SERVER =
  /^(HOST|PORT|DATABASE_URL|THROUGHLINE_(ENGINE|LOG)|PG[A-Z]+|NODE_EXTRA_CA_CERTS|LD_LIBRARY_PATH|TZ)$/;

const PATHS = ["THROUGHLINE_CONFIG", "THROUGHLINE_POSTGRES_BIN", "OPA_BIN"];

const DATA_DIR = "THROUGHLINE_DATA_DIR";

/** What `throughline serve` would take from this shell. */
export function variablesOf({ env, dataDir, ...config }: Config, workspace?: string): Record<string, string> {
  const named = secretNames(config);
  const kept = Object.entries(env).flatMap(([name, value]) => {
    if (!value?.trim() || !/^[A-Za-z_]\w*$/.test(name)) return [];
    if (PATHS.includes(name)) return [[name, resolve(value.trim())]];
    return READ_BY_SERVER.test(name) || named.includes(name) ? [[name, value]] : [];
  });
  // The server looks there for PostgreSQL and opa, and npx has put folders on it that an agent can write.
  const isTrusted = (path: string): boolean =>
    isAbsolute(path) &&
    !path.includes("/node_modules/") &&
    !(workspace && `${realPath(path)}/`.startsWith(`${workspace}/`));
  const path = env.PATH?.split(delimiter).filter(isTrusted).join(delimiter) || "/usr/bin:/bin";
  return { [DATA_DIR]: resolve(dataDir), PATH: path, ...Object.fromEntries(kept) };
}

/** The configuration names a secret's variable in a field such as `secretEnv`. */
function secretNames(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([field, inner]) => (field.endsWith("Env") ? [inner] : secretNames(inner)));
}

export function scriptFor(variables: Record<string, string>, env: NodeJS.ProcessEnv): string {
  const lines = [
    "# Written by throughline service install.",
    ...Object.entries(variables).map(([name, value]) => commandLine(["export", `${name}=${value}`])),
    "# The welcome holds a link that signs its reader in as admin, so it stays out of the log.",
    `${commandLine(["exec", ...lastingCommand(env), "serve"])} >/dev/null`,
  ];
  return `${lines.join("\n")}\n`;
}

export function dataDirIn(script: string): string | undefined {
  const line = script.split("\n").find((each) => each.includes(`${DATA_DIR}=`));
  return firstWords(line ?? "")[1]?.slice(DATA_DIR.length + 1);
}
