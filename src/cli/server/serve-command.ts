import { existsSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import type { Config } from "../../server/config.ts";
import type { RunningServer } from "../../server/server.ts";
import { adminKeyPath } from "../../store/data-dir.ts";

const SETTINGS = `
Environment:
  HOST, PORT            where to listen (127.0.0.1, 4000)
  DATABASE_URL          a PostgreSQL database; without it, an embedded one in the data directory
  THROUGHLINE_DATA_DIR  where keys are kept (~/.throughline; for root, /var/lib/throughline)
  THROUGHLINE_CONFIG    a YAML or JSON file of further settings
  THROUGHLINE_ENGINE    postgres or pglite, for a new embedded database
  THROUGHLINE_LOG       debug, info, warn, error or silent`;

export function register(program: Command): void {
  program
    .command("serve")
    .description("Run the gate in the foreground, until SIGTERM or Ctrl-C")
    .option("--new-admin-key", "replace admin.key with a new key, for when it is lost or revoked")
    .addHelpText("after", SETTINGS)
    .action(serve);
}

async function serve({ newAdminKey }: { newAdminKey?: boolean }): Promise<void> {
  const stopAsked = new Promise((resolve) => process.on("SIGTERM", resolve).on("SIGINT", resolve));
  // Without this, graphql checks every type for a second copy of itself on every call.
  process.env.NODE_ENV ??= "production";
  // On a machine with much memory, V8 would let the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=100");
  const [{ readConfig }, { startServer }, { destination, pino }] = await Promise.all([
    import("../../server/config.ts"),
    import("../../server/server.ts"),
    import("pino").then((module) => module.default),
  ]);
  const config = readConfig(process.env);
  const formatters = { level: (level: string): object => ({ level }) };
  const log = pino({ level: config.logLevel, base: null, formatters }, destination(2));
  const server = await startServer(config, { log, newAdminKey });
  process.stdout.write(welcome(server, await consoleLine(server, config)));
  await stopAsked;
  await server.stop();
}

/** A link signs its reader in as admin, so it goes into a log only where no other machine could use it. */
async function consoleLine(server: RunningServer, { host, publicUrl }: Config): Promise<string> {
  const { adminLink } = await import("../../server/admin-link.ts");
  const isLocal = publicUrl === undefined && ["127.0.0.1", "localhost", "::1"].includes(host);
  const link = process.stdout.isTTY || isLocal ? await adminLink(server) : null;
  const note = link ? "signs you in once, within 10 minutes; for another link" : "for a link that signs you in";
  return `${link ?? server.gate.publicUrl}\n${" ".repeat(20)}(${note}, run: throughline console)`;
}

function welcome({ url, dataDir, storeDescription, gate }: RunningServer, consoleAddress: string): string {
  const adminKey = adminKeyPath(dataDir);
  return `Throughline is ready.

  Console           ${consoleAddress}
  API and GraphiQL  ${url}
  Database          ${storeDescription}
  Admin key         ${existsSync(adminKey) ? adminKey : "not on this server (--new-admin-key makes one)"}
  Verifier key      ${gate.ledger.signer.verifierKey}

Next, in another terminal (in a checkout, put npx in front):

  throughline demo                  see an approval survive a resume, and stop at another account
  throughline install               put the gate in front of the agents on this machine
  throughline approvals list        see what is waiting for you

`;
}
