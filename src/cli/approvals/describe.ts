// An approval as a person must see it. Nothing is cut off, and an agent's text never starts a line of its own.
import { structuredPatch } from "diff";
import type { ApprovalStatus, ContinuityStatus } from "../../client/schema.generated.ts";
import type { Continuity } from "../../client/types.ts";
import { describeFile, splitSnapshot } from "../../model/disk-facts.ts";
import { describeRefusal } from "../../model/feedback.ts";
import { isJsonObject, type Json } from "../../model/json.ts";
import type { FieldChange } from "../../model/json-changes.ts";
import { HIDDEN_CHANGES, type HiddenChange } from "../../model/redaction-marker.ts";
import { accountName, describeAccount } from "../accounts.ts";
import { formatDuration, fromNow } from "../terminal/duration.ts";
import { type Detail, details, table } from "../terminal/layout.ts";
import { render, type Style, safeJson, styled, type Text } from "../terminal/print.ts";
import { summaryText } from "../terminal/words.ts";
import type { FullApproval } from "./documents.ts";

const INDENT = "  ";

/** The call that set a mark is not what is being approved, so it may be cut. */
const MAX_CALL_WIDTH = 500;

const STATUS_STYLES: Record<ApprovalStatus | ContinuityStatus, Style> = {
  ...{ PENDING: "yellow", APPROVED: "green", REJECTED: "red", REVOKED: "red" },
  ...{ CONSUMED: "dim", EXPIRED: "dim", STALE: "dim" },
  ...{ HOLDS: "green", BROKEN: "red", NOT_APPLICABLE: "dim" },
};

const QUESTIONS: Record<keyof Continuity, string> = {
  conversation: "Is it the same work context?",
  authority: "Does the approval still cover this?",
  principal: "Does the same principal execute?",
  attribution: "Does the call name a session of its own?",
};

export function statusText(status: ApprovalStatus | ContinuityStatus): Text {
  return styled(STATUS_STYLES[status], status);
}

export function describeApproval(approval: FullApproval): string[] {
  const { id, status, replaces, changes, continuity, justification } = approval;
  return [
    `${render(styled("bold", id))}  ${render(statusText(status))}${approval.rejectionEndedAt ? ", and that has ended" : ""}`,
    ...section("What changed in the agent's work", details(switchRows(approval), INDENT)),
    ...correctionLines(approval),
    ...(replaces
      ? section(`What changed since ${replaces.id}, which is ${replaces.status}`, differenceLines(changes))
      : []),
    ...section("Whether it ran before", earlierRunLines(approval)),
    ...section("Operation", details(operationRows(approval), INDENT)),
    ...section("Asked by", details(askerRows(approval), INDENT)),
    ...section("The agent's own words, unchecked", details([["justification", lines(justification)]], INDENT)),
    ...section("Why it needs a person", details(reasonRows(approval), INDENT)),
    ...section("What this work did before", details(markRows(approval), INDENT)),
    ...section("What --always would remember", status === "PENDING" ? details(kindRows(approval), INDENT) : []),
    ...section("Continuity", continuity && replaces ? findingLines(continuity, INDENT) : []),
    ...section("Terms", details(termRows(approval), INDENT)),
    ...section("History", details(historyRows(approval), INDENT)),
  ];
}

export function changeLines(changes: (FieldChange & { hidden?: HiddenChange | null })[], indent: string): string[] {
  const rows = changes.map(
    ({ field, before, after, hidden }): Detail => [
      field,
      (hidden ? [styled("yellow", HIDDEN_CHANGES[hidden])] : patchLines(before, after)) ?? [
        styled("red", `was ${safeJson(before, 0)}`),
        styled("green", `now ${safeJson(after, 0)}`),
      ],
    ],
  );
  return details(rows, indent);
}

function differenceLines(changes: FullApproval["changes"]): string[] {
  return changes.length > 0 ? changeLines(changes, INDENT) : [`${INDENT}Nothing. It is the same request.`];
}

function correctionLines({ corrects, replaces }: FullApproval): string[] {
  if (!corrects) return [];
  const { request, feedback, changes } = corrects;
  const said = feedback.map(
    ({ kind, name, at, comment }): Detail => [describeRefusal(kind), [`${when(at)} by ${name}`, ...lines(comment)]],
  );
  return [
    ...section(`What was said after ${request.id}, an earlier request like it`, details(said, INDENT)),
    ...(request.id === replaces?.id ? [] : section(`What changed since ${request.id}`, differenceLines(changes))),
  ];
}

/** What the request that it replaces, if there is one, does not already tell. */
function switchRows({ accountChangedFrom, secretChangedFrom, changes, replaces, requestedIn }: FullApproval): Detail[] {
  const earlier = changes.some(({ field }) => field.startsWith("account")) ? null : accountChangedFrom;
  const twin = secretChangedFrom?.id === replaces?.id ? null : secretChangedFrom;
  return [
    [
      "account",
      earlier && [
        styled("red", `was ${describeAccount(earlier.principal)}`),
        styled("green", `now ${describeAccount(requestedIn.principal)}`),
      ],
    ],
    ["secret", twin && styled("yellow", `It reads the same as ${twin.id}, but a replaced value is different.`)],
  ];
}

/** One changed line of a script would be lost in two copies of it. */
function patchLines(before: Json, after: Json): Text[] | undefined {
  if (typeof before !== "string" || typeof after !== "string" || !`${before}${after}`.includes("\n")) return undefined;
  const hunks = structuredPatch("", "", before, after, "", "", { context: 2, timeout: 2000 })?.hunks ?? [];
  const styles: Record<string, Style> = { "+": "green", "-": "red" };
  const shown = hunks.flatMap(({ newStart, lines }) => [
    styled("dim", `from line ${newStart}`),
    ...lines.map((line) => styled(styles[line[0] ?? ""] ?? "dim", `${line[0]} ${line.slice(1)}`)),
  ]);
  return shown.length > 0 ? shown : undefined;
}

export function findingLines(continuity: Continuity, indent: string): string[] {
  const rows = Object.entries(QUESTIONS).map(([name, question]) => [
    name,
    statusText(continuity[name as keyof Continuity].status),
    styled("dim", question),
  ]);
  return table([], rows).map((line) => indent + line);
}

function section(title: string, body: string[]): string[] {
  return body.length === 0 ? [] : ["", render(styled("bold", title)), ...body];
}

function earlierRunLines({ replaces, earlierRuns }: FullApproval): string[] {
  if (earlierRuns.length === 0) return replaces ? [`${INDENT}No. No earlier approval of this work was spent.`] : [];
  const runs = earlierRuns.map((run) => styled("yellow", `${when(run.at)}: ${describeRun(run)}`));
  return details([["Yes, allowed", runs]], INDENT);
}

function describeRun({ result, receiptId }: FullApproval["runs"][number]): string {
  return `${result ?? "no result was recorded, so it may have run"} (${receiptId})`;
}

function operationRows({ operation }: FullApproval): Detail[] {
  const { action, targets, params, snapshot, parts, digest, redacted, erased } = operation;
  const described = parts.map(
    (part) => [part.action, ...part.targets].join(" ") + (part.understood ? "" : " (not understood)"),
  );
  const { files, rest } = splitSnapshot(snapshot);
  const addsNothing = described.length === 1 && described[0] === [action, ...targets].join(" ");
  return [
    ["action", action],
    ["targets", targets],
    ...valueRows("params", params),
    ...files.map(
      ([path, file]): Detail => [
        "file",
        [path, styled("dim", describeFile(file)), ...(file.text === undefined ? [] : gutter(file.text))],
      ],
    ),
    ...valueRows("snapshot", rest),
    ["read as", addsNothing ? null : described],
    ["digest", digest],
    ["note", redacted ? styled("yellow", "Secrets are replaced here. The approval covers the real values.") : null],
    ["note", erased ? styled("yellow", "The content has been erased.") : null],
  ];
}

/** A row for each field. Text is shown as text, so that a command or a file can be read. */
function valueRows(label: string, value: Json): Detail[] {
  if (value === null) return [];
  const shown = (field: Json): string[] => (typeof field === "string" ? lines(field) : safeJson(field).split("\n"));
  const fields = isJsonObject(value) ? Object.entries(value) : [];
  // A key is an agent's text too, and one that is long or odd would garble the column of labels.
  const arePlain = fields.length > 0 && fields.every(([key]) => /^[\w-]{1,24}$/.test(key));
  return arePlain ? fields.map(([key, field]) => [`${label}.${key}`, shown(field)]) : [[label, shown(value)]];
}

/** Several lines get a gutter, so that none of them can pass for a part of the page. */
function lines(text: string | null): string[] {
  if (text === null) return [];
  return text.includes("\n") ? gutter(text) : [text || '""'];
}

function gutter(text: string): string[] {
  return text.split("\n").map((line) => `| ${line}`);
}

function askerRows({ requestedIn }: FullApproval): Detail[] {
  const { id, project, agent, role, task, thread, conversation, principal, contract, parent } = requestedIn;
  return [
    ["person", principal.person],
    ["caller", principal.caller],
    ["account", describeAccount(principal)],
    ...Object.entries({ project, agent, role, task, thread, conversation }),
    ["sub-agent of", parent && `${parent.agent} as ${parent.role} (${parent.id})`],
    ["workspace", contract.workspace],
    ["host", contract.host],
    ["tools", contract.tools?.join(", ")],
    ["goal", lines(contract.goal)],
    ["session", id],
  ];
}

/** A reason's message is written for the agent. The rules that ask say the same to a person. */
function reasonRows({ reasons, rulings }: FullApproval): Detail[] {
  const asks = rulings.filter(({ effect }) => effect === "ASK");
  const others = reasons.filter(
    ({ code, message }) => code !== "APPROVAL_REQUIRED" && !asks.some((ruling) => ruling.message === message),
  );
  return [
    ...asks.map(({ rule, message }): Detail => [rule, message]),
    ...others.map(({ code, message }): Detail => [code, message]),
  ];
}

type Mark = FullApproval["marks"][number];

function markRows({ marks }: FullApproval): Detail[] {
  return marks.map((mark) => {
    const cleared = mark.clearedBy === null ? "" : `, since cleared by ${mark.clearedBy}`;
    return [
      mark.name,
      [callThatSet(mark, MAX_CALL_WIDTH), styled("dim", `${mark.id}, set ${when(mark.setAt)}${cleared}`)],
    ];
  });
}

export function callThatSet({ operation, decisionId }: Mark, width: number): Text {
  return operation ? summaryText(operation, width) : `${decisionId}, which you may not read`;
}

function kindRows({ remembers, requestedIn }: FullApproval): Detail[] {
  if (remembers.length === 0) return [];
  return [
    ["allows", remembers.map(({ description }) => description)],
    ["for", `every agent and task in ${requestedIn.project}, until it is revoked`],
  ];
}

function termRows({ status, terms, usesGranted, usesSpent, accounts, votes }: FullApproval): Detail[] {
  const groups = terms.groups.map((anyOf) => anyOf.join(" or ")).join(", and in ");
  const approvers = new Set(votes.filter(({ kind }) => kind === "APPROVE").map(({ name }) => name));
  const limits = [
    `${terms.maxUses} ${terms.maxUses === 1 ? "use" : "uses"}`,
    formatDuration(terms.validSeconds),
    terms.otherAccounts ? "other accounts may be named" : "this account only",
  ];
  return [
    ["approvals", `${approvers.size} of ${terms.approvers}${groups && `, from people in ${groups}`}`],
    ["approver", terms.ownPerson ? "only the person behind the agent" : null],
    ["comment", terms.comment ? "required" : null],
    ["terminal", terms.terminal && status === "PENDING" ? "the person at the agent's keyboard may answer" : null],
    ["at most", status === "PENDING" ? limits.join("; ") : null],
    ["uses", usesGranted > 0 ? `${usesSpent} of ${usesGranted} spent` : null],
    ["also covers", accounts.map(accountName)],
  ];
}

function historyRows(approval: FullApproval): Detail[] {
  const { answeredInTerminal, status, requestedAt, expiresAt, votes, feedback, runs, url } = approval;
  const verbs = { APPROVE: "approved", REJECT: "rejected", REVOKE: "revoked" };
  const events: [at: string, row: Detail][] = [
    ...votes.map(({ kind, via, name, at, comment, offer }): [string, Detail] => [
      at,
      [verbs[kind], [`${when(at)} by ${name}${via ? ` via ${via}` : ""}`, ...offerLines(offer), ...lines(comment)]],
    ]),
    ...feedback
      .filter(({ kind }) => kind === "REWORK")
      .map(({ name, at, comment }): [string, Detail] => [
        at,
        ["sent back", [`${when(at)} by ${name}`, ...lines(comment)]],
      ]),
    ...runs.map((run): [string, Detail] => [run.at, ["spent", `${when(run.at)}: ${describeRun(run)}`]]),
  ];
  const lapses = ["PENDING", "APPROVED", "REJECTED", "EXPIRED"].includes(status);
  return [
    ["asked", when(requestedAt)],
    ["answered", answeredInTerminal ? "in the terminal, on the host's word. No approver voted." : null],
    ...events.sort(([a], [b]) => a.localeCompare(b)).map(([, row]) => row),
    ["expiry", lapses ? when(expiresAt) : null],
    ["page", url],
  ];
}

function offerLines(offer: FullApproval["votes"][number]["offer"]): string[] {
  if (!offer) return [];
  const { uses, validForSeconds, accounts } = offer;
  const time = validForSeconds === null ? "" : ` within ${formatDuration(validForSeconds)}`;
  const others = accounts.map((account) => `, also for ${accountName(account)}`).join("");
  return [`offered ${uses} ${uses === 1 ? "use" : "uses"}${time}${others}`];
}

function when(time: string): string {
  return `${time.replace(/\.\d+Z$/, "Z")} (${fromNow(time)})`;
}
