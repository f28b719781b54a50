// Throughline as it ships, and its peers. Each gives its process, its address and a checked turn for the load generator.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { digestsOf, toOperation } from "../../dist/src/model/operation.js";
import { packagePath } from "../../dist/src/model/package-root.js";
import { BUILT_IN_DIRECTORY, regoSources } from "../../dist/src/policy/runtime/built-in.js";
import { resolveSettings } from "../../dist/src/policy/settings.js";
import { partsOf } from "../../dist/src/shell/parts.js";
import { PORT, SUPERUSER } from "../../dist/src/store/embedded/engine.js";
import { agentTurns } from "./agents.mjs";
import { httpRequest } from "./load.mjs";
import { freePort, startProcess } from "./processes.mjs";
import { ACCOUNT, OWNER, turnOver, WORKSPACE } from "./workload.mjs";

function homeIn(scratch, name) {
  mkdirSync(join(scratch, name), { recursive: true });
  return join(scratch, name);
}

/** `throughline serve` on its private PostgreSQL, with every setting at its default. `root` is a built checkout. */
export async function startThroughline(
  scratch,
  { name = "throughline", root = packagePath("."), env, nodeArgs = [] } = {},
) {
  const home = homeIn(scratch, name);
  const port = await freePort();
  const dataDir = env?.THROUGHLINE_DATA_DIR ?? join(home, "data");
  const url = `http://127.0.0.1:${port}/graphql`;
  const databaseUrl = `postgres://${SUPERUSER}@localhost:${PORT}/postgres?host=${join(dataDir, "database/postgres")}`;
  const server = await startProcess(process.execPath, [...nodeArgs, join(root, "dist/src/cli/main.js"), "serve"], {
    home,
    env: { PORT: port, THROUGHLINE_DATA_DIR: dataDir, THROUGHLINE_ENGINE: "postgres", ...env },
    logFile: join(home, "log"),
    readyUrl: `http://127.0.0.1:${port}/readyz`,
  });
  const adminKey = readFileSync(join(dataDir, "admin.key"), "utf8").trim();
  return {
    ...server,
    ...(await agentTurns(url, adminKey)),
    url,
    adminKey,
    dataDir,
    databaseUrl,
    async storedBytes() {
      const client = new pg.Client(databaseUrl);
      await client.connect();
      const { rows } = await client
        .query("select pg_database_size(current_database()) as size")
        .finally(() => client.end());
      return Number(rows[0].size);
    },
  };
}

/** OPA on the same Rego and settings. It is handed the input that Throughline has to work out for itself. */
export async function startOpa(scratch, { logged }) {
  const home = homeIn(scratch, logged ? "opa-logged" : "opa");
  const port = await freePort();
  const logFile = join(home, "log");
  writeFileSync(join(home, "data.json"), JSON.stringify({ settings: resolveSettings() }));
  const sources = regoSources(BUILT_IN_DIRECTORY).map((source) => join(BUILT_IN_DIRECTORY, source));
  const flags = [
    "--server",
    `--addr=127.0.0.1:${port}`,
    "--skip-version-check",
    "--log-level=error",
    "--optimize-store-for-read-speed",
  ];
  if (logged) flags.push("--set=decision_logs.console=true");
  const server = await startProcess(process.env.OPA_BIN || "opa", ["run", ...flags, ...sources, "data.json"], {
    home,
    logFile,
    readyUrl: `http://127.0.0.1:${port}/health`,
  });
  const url = `http://127.0.0.1:${port}/v1/data/throughline/authorize/verdict`;
  const turn = turnOver(
    ({ operation }) => httpRequest(url, { input: policyInput(toOperation(operation)) }),
    ({ outcome }) => `"outcome":"${outcome}"`,
  );
  return { ...server, url, turn, storedBytes: logged ? () => statSync(logFile).size : undefined };
}

export function policyInput(operation) {
  const principal = {
    caller: "key:bench",
    account: { ...ACCOUNT, organization: null, assurance: "ATTESTED", issuer: null },
  };
  const contract = { workspace: WORKSPACE, host: null, tools: null, goalDigest: null };
  const session = {
    id: "ses_bench",
    ...OWNER,
    conversation: OWNER.thread,
    principal,
    contract,
    delegation: [],
    closed: false,
  };
  return {
    now: Date.now(),
    server: { protectedPaths: ["/var/lib/throughline"] },
    principal,
    sessionId: session.id,
    session,
    resumed: null,
    ancestors: [],
    operation,
    digests: digestsOf(operation),
    parts: partsOf(operation, { workspace: WORKSPACE }),
    approvalId: null,
    freezes: [],
  };
}

/** Cerbos with its audit log in a file, on a rule that gives the same answers for these operations. */
export async function startCerbos(scratch) {
  const peers = fileURLToPath(new URL("cerbos/", import.meta.url));
  const program = join(
    peers,
    `node_modules/@cerbos/cerbos-${process.platform}-${process.arch}/cerbos-${process.platform}-${process.arch}`,
  );
  if (!existsSync(program))
    execFileSync("npm", ["install", "--no-package-lock", "--silent"], { cwd: peers, stdio: "inherit" });
  const home = homeIn(scratch, "cerbos");
  const [port, grpcPort] = [await freePort(), await freePort()];
  const auditFile = join(home, "audit.log");
  const config = {
    server: { httpListenAddr: `127.0.0.1:${port}`, grpcListenAddr: `127.0.0.1:${grpcPort}` },
    storage: { driver: "disk", disk: { directory: join(peers, "policies"), watchForChanges: false } },
    audit: {
      enabled: true,
      accessLogsEnabled: false,
      decisionLogsEnabled: true,
      backend: "file",
      file: { path: auditFile },
    },
    telemetry: { disabled: true },
  };
  writeFileSync(join(home, "config.yaml"), JSON.stringify(config));
  const server = await startProcess(program, ["server", "--config=config.yaml", "--log-level=error"], {
    home,
    env: { CERBOS_NO_TELEMETRY: "1" },
    logFile: join(home, "log"),
    readyUrl: `http://127.0.0.1:${port}/_cerbos/health`,
  });
  const url = `http://127.0.0.1:${port}/api/check/resources`;
  const requestOf = ({ operation }, n) => {
    const { principal, session, parts, digests } = policyInput(toOperation(operation));
    return httpRequest(url, {
      principal: { id: principal.caller, roles: [session.role], attr: { account: principal.account } },
      resources: [
        {
          actions: ["run"],
          resource: { kind: "operation", id: String(n), attr: { session, operation, digests, parts } },
        },
      ],
    });
  };
  const turn = turnOver(requestOf, ({ outcome }) => `EFFECT_${outcome}`);
  return { ...server, url, turn, storedBytes: () => statSync(auditFile).size };
}
