import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import type { ResultOf } from "../../client/transport.ts";
import { stopRate } from "../../model/stop-rate.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { jsonOption, type Text } from "../terminal/print.ts";
import { describeExpiry } from "./scope.ts";

const FLEET = graphql(`
  query ($filter: InstallationFilter, $first: Int, $after: String) {
    installations(filter: $filter, first: $first, after: $after) {
      nodes { machine host version lastSeenAt calls stops key { id subject person expiresAt renews } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const HELP = `
STOPPED is the share of the last 7 days' calls that were denied or had to wait for a person.${CONNECTION_HELP}`;

export function register(program: Command): void {
  program
    .command("fleet")
    .description("List each installation: whose it is, when it was last seen and how often it is stopped")
    .option("--person <name>", "only this person's")
    .addOption(limitOption(200))
    .addOption(jsonOption())
    .addHelpText("after", HELP)
    .action(async ({ person, ...options }: ListOptions & { person?: string }): Promise<void> => {
      const headings = ["PERSON", "MACHINE", "HOST", "VERSION", "LAST SEEN", "KEY EXPIRES", "STOPPED"];
      const empty = "No machine is enrolled, and no hook has called.";
      await printList(pagesOf(connect(), FLEET, { filter: { person } }), { ...options, empty }, headings, row);
    });
}

function row(installation: ResultOf<typeof FLEET>["installations"]["nodes"][number]): Text[] {
  const { key, machine, host, version, lastSeenAt } = installation;
  return [
    ...[key.person ?? `key:${key.subject}`, machine, host ?? "(no hook yet)", version ?? "-"],
    ...[lastSeenAt === null ? "never" : fromNow(lastSeenAt), describeExpiry(key), stopRate(installation)],
  ];
}
