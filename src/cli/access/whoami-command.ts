import type { Command } from "commander";
import { endpointOf } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { details } from "../terminal/layout.ts";
import { type JsonOptions, jsonOption, print, printJson } from "../terminal/print.ts";
import { scopeRows } from "./scope.ts";

const VIEWER = graphql("{ viewer { caller keyId permissions projects agents roles groups attests } }");

export function register(program: Command): void {
  program
    .command("whoami")
    .description("Show which server and credential these commands use, and what it may do")
    .addOption(jsonOption())
    .addHelpText("after", CONNECTION_HELP)
    .action(whoami);
}

async function whoami({ json }: JsonOptions): Promise<void> {
  const connection = connect();
  const { viewer } = await request(connection, VIEWER, {});
  const { origin, pathname } = endpointOf(connection.url);
  const { isAdminKey } = connection;
  if (json) return printJson({ ...viewer, url: origin + pathname, isAdminKey });
  const source = isAdminKey ? "this machine's admin key" : "from THROUGHLINE_KEY";
  print(
    details([
      ["caller", viewer.caller],
      ["server", origin + pathname],
      ["credential", `${viewer.keyId ?? "an issuer's token"} (${source})`],
      ...scopeRows(viewer),
    ]),
  );
}
