// `sslmode` as libpq reads it. node-postgres reads every mode but `disable` as `verify-full`, and deployments rest on
// that. So its reading is tried first, and a database that has once passed it is held to it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Client, type ClientConfig, DatabaseError } from "pg";
import { digestOf } from "../model/digest.ts";
import { messageOf, SetupError } from "../model/errors.ts";
import type { StoreLog } from "./backend.ts";
import { CONNECT_TIMEOUT_MS } from "./pool.ts";

type Protection = "verified" | "authority" | "encrypted" | "none";

/** What libpq tries for each mode, in order. Given a root certificate, it checks the authority whenever it encrypts. */
const MODES = new Map<string, Protection[]>([
  ["allow", ["none", "encrypted"]],
  ["prefer", ["encrypted", "none"]],
  ["require", ["encrypted"]],
  ["verify-ca", ["authority"]],
  ["verify-full", ["verified"]],
]);

const SHORTFALLS: Record<Exclude<Protection, "verified">, string> = {
  authority: "does not check the host's name in the certificate",
  encrypted: "does not check the certificate",
  none: "is not encrypted",
};

const FILES = {
  ca: ["sslrootcert", "root.crt"],
  cert: ["sslcert", "postgresql.crt"],
  key: ["sslkey", "postgresql.key"],
};

/** PostgreSQL's and PgBouncer's codes for a connection of a kind that they do not take. */
const WRONG_KIND = ["28000", "08P01"];

type Attempt = { protection: Protection; config: ClientConfig };

type Target = { host: string; location: string; dataDir: string; log: StoreLog };

/** The URL without its settings for TLS, which node-postgres would put before any that it is given. */
export function withoutTls(url: string): string {
  const [address, query = ""] = splitAtQuery(url);
  const kept = query.split("&").filter((pair) => !/^ssl(mode|rootcert|cert|key)?=/.test(pair));
  return `${address}?${kept.join("&")}`;
}

/** Settles how to connect, for as long as this process runs. */
export async function negotiateTls(url: string, { host, location, dataDir, log }: Target): Promise<ClientConfig> {
  const query = new URLSearchParams(splitAtQuery(url)[1]);
  const system = setting(query, "sslrootcert") === "system";
  const impliesTls = !query.get("sslmode") && !system && [...query.keys()].some((name) => name.startsWith("ssl"));
  // These ways to ask for TLS are node-postgres's own, and so are their meanings.
  if (impliesTls || query.get("uselibpqcompat") === "true") return { connectionString: url };
  const asked = setting(query, "sslmode");
  const mode = asked ?? (system ? "verify-full" : "prefer");
  const connectionString = withoutTls(url);
  if (host.startsWith("/") || mode === "disable") return { connectionString, ssl: false };
  const protections = MODES.get(mode);
  if (!protections) {
    if (mode !== "no-verify") log.warn(`libpq has no sslmode ${mode}. Use one of: ${[...MODES.keys()].join(", ")}.`);
    return { connectionString: url };
  }

  const inUrl = filesOf((name) => query.get(name));
  const strict: Attempt = { protection: "verified", config: { connectionString, ssl: inUrl } };
  // libpq passes over a file that is not there.
  const files = filesOf((name, usual) =>
    [setting(query, name) ?? join(homedir(), ".postgresql", usual)].find((path) => existsSync(path)),
  );
  const libpq = (system ? ["verified" as const] : protections).flatMap((wanted): Attempt[] => {
    const protection = wanted === "encrypted" && files.ca ? "authority" : wanted;
    // Anyone can get a certificate from a public authority, so that check alone would prove nothing.
    if (protection === "authority" && !files.ca) return [];
    const ssl = protection !== "none" && {
      ...files,
      rejectUnauthorized: protection !== "encrypted",
      ...(protection !== "verified" && { checkServerIdentity: () => undefined }),
    };
    return [{ protection, config: { connectionString, ssl } }];
  });
  if (asked === undefined) return (await firstAccepted(libpq, location)).config;

  const { protection, config } = await firstAccepted([strict, ...libpq], location);
  const record = join(dataDir, `verified-${digestOf(location).slice(-16)}`);
  if (protection === "verified") {
    if (mode !== "verify-full" && existsSync(dataDir) && !existsSync(record)) keepRecord(record, location, log);
    return config;
  }
  const shortfall = `sslmode=${mode} gives a connection to ${location} that ${SHORTFALLS[protection]}`;
  if (existsSync(record)) {
    throw new SetupError(
      `${shortfall}, though the database's certificate passed every check before. Mend the certificate, or accept this by removing ${record}`,
    );
  }
  log.warn(`${shortfall}. To be sure of who answers, use sslmode=verify-full: see docs/production.md.`);
  return config;
}

async function firstAccepted(attempts: Attempt[], location: string): Promise<Attempt> {
  const causes = new Set<string>();
  for (const attempt of attempts) {
    const client = new Client({ ...attempt.config, connectionTimeoutMillis: CONNECT_TIMEOUT_MS }).on("error", () => {});
    try {
      await client.connect();
      return attempt;
    } catch (error) {
      const cause = error instanceof AggregateError ? error.errors[0] : error;
      causes.add(messageOf(cause));
      if (!isAboutTls(cause)) break;
    } finally {
      void client.end();
    }
  }
  throw new SetupError(`Cannot use the database at ${location}: ${[...causes].join("; ")}`);
}

/** A database that is down, or a password that is wrong, is no reason to try with less protection. */
function isAboutTls(error: NodeJS.ErrnoException): boolean {
  if (error instanceof DatabaseError) return WRONG_KIND.includes(error.code ?? "");
  return error.syscall !== "connect" && error.syscall !== "getaddrinfo" && error.message !== "timeout expired";
}

function keepRecord(path: string, location: string, log: StoreLog): void {
  try {
    writeFileSync(path, `${location}\n`);
  } catch (error) {
    log.warn(`Cannot record that the database's certificate is good: ${messageOf(error)}. Use sslmode=verify-full.`);
  }
}

function filesOf(pathOf: (name: string, usual: string) => string | null | undefined): Record<string, string> {
  const read = Object.entries(FILES).flatMap(([option, [name = "", usual = ""]]) => {
    const path = pathOf(name, usual);
    return path && path !== "system" ? [[option, readFileSync(path, "utf8")]] : [];
  });
  return Object.fromEntries(read);
}

function setting(query: URLSearchParams, name: string): string | undefined {
  return query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
}

function splitAtQuery(url: string): string[] {
  return url.split(/\?(.*)/s);
}
