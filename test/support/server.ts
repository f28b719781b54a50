import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unpack } from "../../src/ledger/packing.ts";
import { readEntries } from "../../src/ledger/read.ts";
import { readConfig } from "../../src/server/config.ts";
import { startServer } from "../../src/server/server.ts";
import { createTestDatabase } from "./database.ts";

/** Returns the one root field of the answer, or throws its first error with that error's code. */
export async function gqlAt(url, key, query, variables?) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ query, variables }),
  });
  const { data, errors } = await response.json();
  if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
  return Object.values(data)[0];
}

/**
 * A real server in this process, on its own database.
 *
 * `config` is what a configuration file would hold, and `settings` its `policySettings`. `beside` is another test
 * server whose database and data directory this one shares, and whose time it starts at. `advance(seconds)` moves
 * this server's machine clock. The gate's own time follows it forwards only, so an earlier time is given as `at`.
 */
export async function startTestServer({ config = {}, settings, beside, databaseUrl, env, at } = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "throughline-test-"));
  const dataDir = beside?.dataDir ?? join(scratch, "data");
  const database = databaseUrl ?? beside?.databaseUrl ?? (await createTestDatabase());
  const configFile = join(scratch, "config.json");
  writeFileSync(configFile, JSON.stringify({ policySettings: settings, ...config }));

  const logged = [];
  const write = (level) => (fields, message) => {
    logged.push({ level, fields, message });
    if (level === "error") console.error(message, fields);
  };
  const log = { debug: () => {}, info: write("info"), warn: write("warn"), error: write("error") };
  let skew = at ? Date.parse(at) - Date.now() : (beside?.skew?.() ?? 0);
  const server = await startServer(
    readConfig({
      PORT: "0",
      DATABASE_URL: database,
      THROUGHLINE_DATA_DIR: dataDir,
      THROUGHLINE_CONFIG: configFile,
      ...env,
    }),
    { log, now: () => Date.now() + skew },
  );
  const adminKey = readFileSync(join(dataDir, "admin.key"), "utf8").trim();
  const gql = (key, query, variables?) => gqlAt(server.url, key, query, variables);

  return {
    url: server.url,
    origin: new URL(server.url).origin,
    databaseUrl: database,
    gate: server.gate,
    dataDir,
    adminKey,
    logged,
    gql,
    /** Returns the new key's secret. */
    async createKey(input) {
      const query = "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret } }";
      return (await gql(adminKey, query, { input })).secret;
    },
    skew: () => skew,
    advance(seconds) {
      skew += seconds * 1000;
    },
    /** Stops serving but keeps the files, for a server that starts `beside` this one afterwards. */
    halt: server.stop,
    async stop() {
      await server.stop();
      rmSync(scratch, { recursive: true, force: true });
    },
  };
}

/** The text of every content, which a search of the table itself would not find. */
export async function storedContents({ gate: { db } }) {
  return (await db.selectFrom("contents").select(["body", "packed"]).execute()).map(unpack).join("\n");
}

/** The same, and every entry. */
export async function storedText(server) {
  const entries = await readEntries(server.gate, 0, Number.MAX_SAFE_INTEGER);
  return [...entries.map(({ body }) => body), await storedContents(server)].join("\n");
}
