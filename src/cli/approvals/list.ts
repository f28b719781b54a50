import { graphql } from "../../client/graphql.ts";
import type { ApprovalStatus } from "../../client/schema.generated.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { isJsonObject } from "../../model/json.ts";
import { accountName } from "../accounts.ts";
import { connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { shorten, table } from "../terminal/layout.ts";
import { collect, type LimitOptions } from "../terminal/pages.ts";
import { type JsonOptions, note, print, printJson, say, type Text } from "../terminal/print.ts";
import { statusText } from "./describe.ts";

export type ListOptions = JsonOptions & LimitOptions & { status: string; project?: string; task?: string };

const APPROVALS = graphql(`
  query ($filter: ApprovalFilter, $first: Int, $after: String) {
    approvals(filter: $filter, first: $first, after: $after) {
      nodes {
        id status url requestedAt expiresAt usesGranted usesSpent
        operation { action targets params digest }
        requestedIn { id project agent role task thread principal { caller account { provider id organization assurance } } }
        replaces { id }
        reasons { code }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

type Listed = ResultOf<typeof APPROVALS>["approvals"]["nodes"][number];

export async function listApprovals({ status, project, task, limit, json }: ListOptions): Promise<void> {
  const connection = connect();
  const filter = { project, task, status: status === "all" ? null : (status.toUpperCase() as ApprovalStatus) };
  const approvals = await collect(
    async (page) => (await request(connection, APPROVALS, { filter, ...page })).approvals,
    limit,
  );
  if (json) return printJson(approvals);
  if (approvals.length === 0) return say(status === "all" ? "There are no approvals." : `No approval is ${status}.`);
  print(table(["ID", "STATUS", "ASKED", "PROJECT", "TASK", "AGENT", "ACCOUNT", "OPERATION"], approvals.map(row)));
  note("Read one in full with: throughline approvals show ID");
}

function row({ id, status, requestedAt, requestedIn, operation }: Listed): Text[] {
  const { project, task, agent, principal } = requestedIn;
  const { action, targets, params } = operation;
  const command = isJsonObject(params) && typeof params.command === "string" ? [params.command] : [];
  const names = [project, task, agent, principal.account ? accountName(principal.account) : "-"];
  return [
    ...[id, statusText(status), fromNow(requestedAt)],
    ...names.map((name) => shorten(name, 28)),
    shorten([action, ...targets, ...command].join(" "), 72),
  ];
}
