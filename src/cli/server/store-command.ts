import type { Command } from "commander";

const HELP = `
These work on the database that \`throughline serve\` would use: DATABASE_URL, or else the one in the data directory.
A backup does not hold signing.key, and is of no use to a server without it.

Move from the embedded database to a PostgreSQL server, with the server stopped:
  throughline store backup move.gz
  DATABASE_URL=postgres://... throughline store restore move.gz --keep-approvals`;

// Loaded on use, so that --help does not pay for the server's imports.
const actions = (): Promise<typeof import("./store-actions.ts")> => import("./store-actions.ts");

export function register(program: Command): void {
  const store = program
    .command("store")
    .description("Back up, restore or move the database")
    .addHelpText("after", HELP);
  store
    .command("backup")
    .description("Write the whole database to a new file. The server may keep running, except on PGlite")
    .argument("<file>", "the file to make, or - for standard output")
    .action(async (file: string) => (await actions()).backUp(file));
  store
    .command("restore")
    .description("Load a backup into an empty database on any engine, and revoke the approvals that were live in it")
    .argument("<file>", "a file from `store backup`, or - for standard input")
    .option("--keep-approvals", "for a move: no server has run on the old database since the backup, and none will")
    .action(async (file: string, options: { keepApprovals?: boolean }) => (await actions()).restore(file, options));
  store
    .command("revoke-approvals")
    .description(
      "After a restore made with other tools: revoke every live request, approval and standing grant, and let servers start",
    )
    .option(
      "--reset-clock",
      "after a clock ran far ahead: also set the ledger's time to this machine's. Stop every server first",
    )
    .action(async (options: { resetClock?: boolean }) => (await actions()).revokeApprovals(options));
}
