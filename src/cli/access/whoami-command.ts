import type { Command } from "commander";
import { endpointOf } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { CONNECTION_HELP, connectAsMachine } from "../connect.ts";
import { details } from "../terminal/layout.ts";
import { type JsonOptions, jsonOption, print, printJson } from "../terminal/print.ts";
import { describeExpiry, scopeRows } from "./scope.ts";

const VIEWER = graphql(
  "{ viewer { caller person keyId expiresAt permissions projects agents roles groups attests key { machine renews } } }",
);

export function register(program: Command): void {
  program
    .command("whoami")
    .description("Show which server and credential these commands use, and what it may do")
    .addOption(jsonOption())
    .addHelpText("after", CONNECTION_HELP)
    .action(whoami);
}

async function whoami({ json }: JsonOptions): Promise<void> {
  const connection = connectAsMachine();
  const { viewer } = await request(connection, VIEWER, {});
  const { origin, pathname } = endpointOf(connection.url);
  const { isAdminKey, isEnrolment = false } = connection;
  if (json) return printJson({ ...viewer, url: origin + pathname, isAdminKey, isEnrolment });
  const source = isAdminKey
    ? "this machine's admin key"
    : isEnrolment
      ? "this machine's enrolment"
      : "from THROUGHLINE_KEY";
  print(
    details([
      ["person", viewer.person],
      ["machine", viewer.key?.machine],
      ["caller", viewer.caller],
      ["server", origin + pathname],
      ["credential", `${viewer.keyId ?? "an issuer's token"} (${source})`],
      ["expires", viewer.expiresAt && describeExpiry({ ...viewer, renews: viewer.key?.renews })],
      ...scopeRows(viewer),
    ]),
  );
}
