import { graphql } from "../../client/graphql.ts";
import type { ApprovalStatus } from "../../client/schema.generated.ts";
import { type Connection, type ResultOf, request } from "../../client/transport.ts";
import { SetupError } from "../../model/errors.ts";
import { accountName } from "../accounts.ts";
import { connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { shorten } from "../terminal/layout.ts";
import { type ListOptions, pagesOf, printList } from "../terminal/pages.ts";
import { note, type Text } from "../terminal/print.ts";
import { summaryText } from "../terminal/words.ts";
import { statusText } from "./describe.ts";

type Options = ListOptions & { status: string; project?: string; task?: string; person?: string; mine?: boolean };

const APPROVALS = graphql(`
  query ($filter: ApprovalFilter, $first: Int, $after: String, $whole: Boolean!) {
    approvals(filter: $filter, first: $first, after: $after) {
      nodes {
        id status rejectionEndedAt url requestedAt expiresAt usesGranted usesSpent
        operation { action digest summary { text omitted } ... @include(if: $whole) { targets params } }
        requestedIn { id project agent role task thread principal { caller person account { provider id organization assurance } } }
        replaces { id }
        reasons @include(if: $whole) { code }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type Listed = ResultOf<typeof APPROVALS>["approvals"]["nodes"][number];

export async function listApprovals(options: Options): Promise<void> {
  const { status, project, task } = options;
  const connection = connect();
  const person = options.mine ? await ownPerson(connection) : options.person;
  const filter = { project, task, person, status: status === "all" ? null : (status.toUpperCase() as ApprovalStatus) };
  const empty = status === "all" ? "There are no approvals." : `No approval is ${status}.`;
  const headings = ["ID", "STATUS", "ASKED", "PROJECT", "TASK", "AGENT", "PERSON", "ACCOUNT", "OPERATION"];
  const isTable = await printList(
    pagesOf(connection, APPROVALS, { filter, whole: options.json === true }),
    { ...options, empty },
    headings,
    row,
  );
  if (isTable) note("Read one in full with: throughline approvals show ID");
}

async function ownPerson(connection: Connection): Promise<string> {
  const { person } = (await request(connection, graphql("{ viewer { person } }"), {})).viewer;
  if (person === null) throw new SetupError("This credential has no person, so no agent is its own. Use --person.");
  return person;
}

function row({ id, status, rejectionEndedAt, requestedAt, requestedIn, operation }: Listed): Text[] {
  const { project, task, agent, principal } = requestedIn;
  const names = [
    project,
    task,
    agent,
    principal.person ?? "-",
    principal.account ? accountName(principal.account) : "-",
  ];
  return [
    ...[id, rejectionEndedAt ? "REJECTED, ended" : statusText(status), fromNow(requestedAt)],
    ...names.map((name) => shorten(name, 28)),
    summaryText(operation, 72),
  ];
}
