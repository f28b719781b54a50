// The commands that answer an auditor's questions.
import type { Dimension } from "../../audit/search/counts.ts";
import type { FindingKind } from "../../audit/search/findings.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { isJsonObject } from "../../model/json.ts";
import { type AccountName, accountName } from "../accounts.ts";
import { connect } from "../connect.ts";
import { shorten, table } from "../terminal/layout.ts";
import { collect, type FetchPage, type LimitOptions } from "../terminal/pages.ts";
import { type JsonOptions, print, printJson, say, styled, type Text } from "../terminal/print.ts";
import {
  APPROVALS,
  COUNTS,
  DECISIONS,
  FINDING_COUNTS,
  FINDINGS,
  INVOCATIONS,
  SESSIONS,
  TIMELINE,
} from "./documents.ts";
import { filterOf, type ListName } from "./filters.ts";

export type ListOptions = JsonOptions & LimitOptions;

type Principal = { caller: string; account: AccountName | null };
type Operation = { action: string; targets: string[]; params: unknown; erased: boolean };
type Event = ResultOf<typeof TIMELINE>["timeline"]["nodes"][number];

const SLOW = { timeoutMs: 5 * 60_000 };
const HOUR_PARTS = {
  year: "numeric",
  month: "2-digit",
  day: "2-digit",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "shortOffset",
} as const;
const OUTCOME_STYLES = { ALLOW: "green", DENY: "red", REQUIRE_APPROVAL: "yellow" } as const;

async function list<Node>(
  fetchPage: FetchPage<Node>,
  { limit, json }: ListOptions,
  headings: string[],
  row: (node: Node) => Text[],
): Promise<void> {
  const found = await collect(fetchPage, limit);
  if (json) printJson(found);
  else if (found.length === 0) say("Nothing matches.");
  else print(table(headings, found.map(row)));
}

function when(at: string): string {
  return `${at.slice(0, 19)}Z`;
}

function who({ caller, account }: Principal): string {
  return account ? `${caller} as ${accountName(account)}` : caller;
}

function where(owner: { project: string; task: string | null } | null): string {
  return owner ? [owner.project, owner.task].filter(Boolean).join(" / ") : "-";
}

function what({ action, targets, params, erased }: Operation): string {
  const command = isJsonObject(params) && typeof params.command === "string" ? [params.command] : [];
  return shorten([action, ...(erased ? ["(erased)"] : [...targets, ...command])].join(" "), 100);
}

function codes({ reasons }: { reasons: { code: string }[] }): string {
  return [...new Set(reasons.map(({ code }) => code))].join(",");
}

export function history(name: ListName, options: ListOptions): Promise<void> {
  const [connection, filter] = [connect(), filterOf(options, name)];
  switch (name) {
    case "decisions":
      return list(
        async (page) => (await request(connection, DECISIONS, { filter, ...page }, SLOW)).decisions,
        options,
        ["ID", "TIME", "OUTCOME", "WHY", "TASK", "BY", "APPROVED BY", "OPERATION"],
        (decision) => {
          const { id, at, outcome, session, principal, receipt, operation } = decision;
          const voters =
            receipt?.approval?.votes.filter(({ kind }) => kind === "APPROVE").map(({ caller }) => caller) ?? [];
          const approvers = new Set([...voters, ...(receipt?.standingGrants.map(({ grantedBy }) => grantedBy) ?? [])]);
          const answer = styled(OUTCOME_STYLES[outcome], outcome);
          return [
            id,
            when(at),
            answer,
            codes(decision),
            where(session),
            who(principal),
            [...approvers].join(", ") || "-",
            what(operation),
          ];
        },
      );
    case "approvals":
      return list(
        async (page) => (await request(connection, APPROVALS, { filter, ...page }, SLOW)).approvals,
        options,
        ["ID", "ASKED", "STATUS", "TASK", "BY", "VOTES", "OPERATION"],
        ({ id, requestedAt, status, requestedIn, votes, operation }) => {
          const said = votes.map(({ kind, caller }) => `${kind} ${caller}`).join(", ") || "-";
          return [id, when(requestedAt), status, where(requestedIn), who(requestedIn.principal), said, what(operation)];
        },
      );
    case "sessions":
      return list(
        async (page) => (await request(connection, SESSIONS, { filter, ...page }, SLOW)).sessions,
        options,
        ["ID", "OPENED", "TASK", "AGENT", "BY", "RESUMES"],
        (session) => [
          session.id,
          when(session.openedAt),
          where(session),
          session.agent,
          who(session.principal),
          session.resumes?.id ?? "-",
        ],
      );
    case "invocations":
      return list(
        async (page) => (await request(connection, INVOCATIONS, { filter, ...page }, SLOW)).invocations,
        options,
        ["ID", "TIME", "BINDING", "RESULT", "TASK", "BY", "RECEIPT", "NAME"],
        (run) => [
          run.id,
          when(run.at),
          run.binding,
          run.result,
          where(run),
          who(run.principal),
          run.receipt?.id ?? "none",
          run.name,
        ],
      );
  }
}

export async function counts(options: JsonOptions & { by?: Dimension[]; timeZone?: string }): Promise<void> {
  const { by = ["OUTCOME"], timeZone, json } = options;
  const { decisionCounts } = await request(
    connect(),
    COUNTS,
    { filter: filterOf(options, "decisions"), by, timeZone },
    SLOW,
  );
  if (json) return printJson(decisionCounts);
  // Swedish writes dates and times as ISO 8601 does.
  const zone = { timeZone: timeZone ?? "UTC" };
  const day = new Intl.DateTimeFormat("sv", { ...zone, dateStyle: "short" });
  const hour = new Intl.DateTimeFormat("sv", { ...zone, ...HOUR_PARTS });
  const rows = decisionCounts.map(({ start, outcome, code, action, count }) => {
    const time = start && (by.includes("DAY") ? day : hour).format(new Date(start));
    const cells = { HOUR: time, DAY: time, OUTCOME: outcome, REASON: code, ACTION: action };
    return [...by.map((each) => cells[each] ?? ""), String(count)];
  });
  if (rows.length === 0) say("Nothing matches.");
  else print(table([...by, "DECISIONS"], rows));
}

export async function findings(kind: FindingKind | undefined, options: ListOptions): Promise<void> {
  const [connection, filter] = [connect(), filterOf(options, null)];
  if (kind === undefined) {
    const { findingCounts } = await request(connection, FINDING_COUNTS, { filter }, SLOW);
    if (options.json) return printJson(findingCounts);
    return print(
      table(
        ["KIND", "COUNT", "MEANING"],
        findingCounts.map((row) => [row.kind, String(row.count), row.meaning]),
      ),
    );
  }
  return list(
    async (page) => (await request(connection, FINDINGS, { kind, filter, ...page }, SLOW)).findings,
    options,
    ["ID", "TIME", "TASK", "BY", "DETAIL"],
    ({ at, session, previousSession, invocation, decision }) => {
      const record = invocation ?? session;
      const detail = [
        previousSession && `was ${who(previousSession.principal)} in ${previousSession.id}`,
        ...(invocation
          ? [
              invocation.name,
              codes(invocation),
              invocation.sessionlessReason && shorten(invocation.sessionlessReason, 100),
            ]
          : []),
        decision && `${decision.id} allowed ${what(decision.operation)}`,
      ];
      const id = (invocation ?? decision ?? session)?.id ?? "-";
      return [id, when(at), where(record), record ? who(record.principal) : "-", detail.filter(Boolean).join("; ")];
    },
  );
}

export function timeline(project: string, task: string, options: ListOptions): Promise<void> {
  const connection = connect();
  return list(
    async (page) => (await request(connection, TIMELINE, { project, task, ...page }, SLOW)).timeline,
    options,
    ["INDEX", "TIME", "EVENT", "BY", "DETAIL"],
    (event) => [
      event.index,
      when(event.at),
      event.vote?.kind ?? event.kind,
      event.actor,
      clausesOf(event).filter(Boolean).join("; "),
    ],
  );
}

function clausesOf({
  kind,
  session,
  accountChangedFrom,
  decision,
  approval,
  standingGrant,
  invocation,
  comment,
  erased,
}: Event): unknown[] {
  if (invocation)
    return [`${invocation.name} ${invocation.result}`, invocation.binding, decision?.receipt?.id ?? "no receipt"];
  if (decision)
    return [`${decision.outcome} ${what(decision.operation)}`, codes(decision), approval?.id, decision.receipt?.id];
  if (kind === "SESSION_CLOSED") return [session?.id];
  if (kind === "SESSION_OPENED" && session) {
    const { id, agent, principal, resumes, parent } = session;
    const lineage = [resumes && `resumes ${resumes.id}`, parent && `started by ${parent.id}`];
    return [
      id,
      agent,
      principal.account && accountName(principal.account),
      ...lineage,
      accountChangedFrom && `ACCOUNT CHANGED from ${who(accountChangedFrom.principal)}`,
    ];
  }
  const grant = standingGrant && [standingGrant.id, standingGrant.action, ...standingGrant.targets].join(" ");
  return [approval?.id, grant, erased ? "(comment erased)" : comment && `"${shorten(comment, 100)}"`];
}
