// The commands that answer an auditor's questions.

import type { Dimension } from "../../audit/search/counts.ts";
import type { FindingKind } from "../../audit/search/findings.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { type AccountName, accountName } from "../accounts.ts";
import { connect } from "../connect.ts";
import { shorten, table } from "../terminal/layout.ts";
import { type ListOptions, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, print, printJson, say } from "../terminal/print.ts";
import { outcomeText, type Summarized, summaryText } from "../terminal/words.ts";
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

type Principal = { name: string; account: AccountName | null };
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

export function when(at: string): string {
  return `${at.slice(0, 19)}Z`;
}

function who({ name, account }: Principal): string {
  return account ? `${name} as ${accountName(account)}` : name;
}

function where(owner: { project: string; task: string | null } | null): string {
  return owner ? [owner.project, owner.task].filter(Boolean).join(" / ") : "-";
}

function what(operation: Summarized): string {
  return summaryText(operation, 100);
}

function codes({ reasons }: { reasons: { code: string }[] }): string {
  return [...new Set(reasons.map(({ code }) => code))].join(",");
}

export async function history(name: ListName, options: ListOptions): Promise<void> {
  const [connection, filter] = [connect(), filterOf(options, name)];
  if (name === "decisions") {
    const headings = ["ID", "TIME", "OUTCOME", "WHY", "TASK", "BY", "APPROVED BY", "OPERATION"];
    await printList(
      pagesOf(connection, DECISIONS, { filter, whole: options.json === true }, SLOW),
      options,
      headings,
      (decision) => {
        const { id, at, outcome, session, principal, receipt, operation } = decision;
        const voters = receipt?.approval?.votes.filter(({ kind }) => kind === "APPROVE").map(({ name }) => name) ?? [];
        const approvers = new Set([
          ...voters,
          ...(receipt?.standingGrants.map(({ grantedByName }) => grantedByName) ?? []),
        ]);
        if (receipt?.approval?.answeredInTerminal) approvers.add(`the terminal of ${principal.caller}`);
        const people = [who(principal), [...approvers].join(", ") || "-"];
        return [
          id,
          when(at),
          outcomeText(outcome),
          decision.codes.join(","),
          where(session),
          ...people,
          what(operation),
        ];
      },
    );
  } else if (name === "approvals") {
    const headings = ["ID", "ASKED", "STATUS", "TASK", "BY", "VOTES", "OPERATION"];
    await printList(
      pagesOf(connection, APPROVALS, { filter, whole: options.json === true }, SLOW),
      options,
      headings,
      (approval) => {
        const { id, requestedAt, status, requestedIn, votes, operation } = approval;
        const said = votes.map(({ kind, name }) => `${kind} ${name}`).join(", ") || "-";
        return [id, when(requestedAt), status, where(requestedIn), who(requestedIn.principal), said, what(operation)];
      },
    );
  } else if (name === "sessions") {
    const headings = ["ID", "OPENED", "TASK", "AGENT", "BY", "RESUMES"];
    await printList(pagesOf(connection, SESSIONS, { filter }, SLOW), options, headings, (session) => {
      const { id, openedAt, agent, principal, resumes } = session;
      return [id, when(openedAt), where(session), agent, who(principal), resumes?.id ?? "-"];
    });
  } else {
    const headings = ["ID", "TIME", "BINDING", "RESULT", "TASK", "BY", "RECEIPT", "NAME"];
    await printList(pagesOf(connection, INVOCATIONS, { filter }, SLOW), options, headings, (run) => {
      const { id, at, binding, result, principal, receipt } = run;
      return [id, when(at), binding, result, where(run), who(principal), receipt?.id ?? "none", run.name];
    });
  }
}

export async function counts(options: JsonOptions & { by?: Dimension[]; timeZone?: string }): Promise<void> {
  const { by = ["OUTCOME"], timeZone, json } = options;
  const [connection, filter] = [connect(), filterOf(options, "decisions")];
  const { decisionCounts } = await request(connection, COUNTS, { filter, by, timeZone }, SLOW);
  if (json) return printJson(decisionCounts);
  // Swedish writes dates and times as ISO 8601 does.
  const zone = { timeZone: timeZone ?? "UTC" };
  const day = new Intl.DateTimeFormat("sv", { ...zone, dateStyle: "short" });
  const hour = new Intl.DateTimeFormat("sv", { ...zone, ...HOUR_PARTS });
  const rows = decisionCounts.map(({ start, outcome, code, action, rule, project, caller, person, target, count }) => {
    const time = start && (by.includes("DAY") ? day : hour).format(new Date(start));
    const cells = {
      HOUR: time,
      DAY: time,
      OUTCOME: outcome,
      REASON: code,
      ACTION: action,
      RULE: rule,
      PROJECT: project,
      CALLER: caller,
      PERSON: person ?? "(none)",
      TARGET: target === null ? "(none, or erased)" : shorten(target, 100),
    };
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
    const rows = findingCounts.map((row) => [row.kind, String(row.count), row.meaning]);
    return print(table(["KIND", "COUNT", "MEANING"], rows));
  }
  const pages = pagesOf(connection, FINDINGS, { kind, filter, whole: options.json === true }, SLOW);
  await printList(pages, options, ["ID", "TIME", "TASK", "BY", "DETAIL"], (finding) => {
    const { at, session, previousSession, invocation, decision, refusedKey } = finding;
    if (refusedKey) {
      const { keyId, caller, person, revoked } = refusedKey;
      return [keyId, when(at), "-", person ?? caller, `${caller} ${revoked ? "was revoked" : "had expired"}`];
    }
    const record = invocation ?? session;
    const detail = [
      previousSession && `was ${who(previousSession.principal)} in ${previousSession.id}`,
      ...(invocation ? [invocation.name, codes(invocation), shorten(invocation.sessionlessReason ?? "", 100)] : []),
      decision && `${decision.id} allowed ${what(decision.operation)}`,
    ];
    const id = (invocation ?? decision ?? session)?.id ?? "-";
    return [id, when(at), where(record), record ? who(record.principal) : "-", detail.filter(Boolean).join("; ")];
  });
}

export async function timeline(project: string, task: string, options: ListOptions): Promise<void> {
  const pages = pagesOf(connect(), TIMELINE, { project, task, whole: options.json === true }, SLOW);
  await printList(pages, options, ["INDEX", "TIME", "EVENT", "BY", "DETAIL"], (event) => {
    const detail = clausesOf(event).filter(Boolean).join("; ");
    return [event.index, when(event.at), event.vote?.kind ?? event.kind, event.actorName, detail];
  });
}

function clausesOf(event: Event): unknown[] {
  const { kind, session, accountChangedFrom, decision, approval, standingGrant, invocation, comment, erased } = event;
  if (invocation)
    return [`${invocation.name} ${invocation.result}`, invocation.binding, decision?.receipt?.id ?? "no receipt"];
  if (decision)
    return [
      `${decision.outcome} ${what(decision.operation)}`,
      decision.codes.join(","),
      approval?.id,
      decision.receipt?.id,
    ];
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
  const mark = event.mark && `${event.mark.id} ${event.mark.name}, by ${event.mark.decisionId}`;
  return [approval?.id, grant, mark, erased ? "(comment erased)" : comment && `"${shorten(comment, 100)}"`];
}
