// The report of a period, as the server sends it, and the words in which every form of it is shown.
import type { InvocationResult } from "./decision.ts";

/** What a row rests on. */
export const BASES = {
  APPROVAL: "Approved",
  TERMINAL: "Answered at a terminal",
  STANDING_GRANT: "Standing grant",
  ALWAYS: "Always",
  BUDGET: "Within a budget",
  RULE: "Allowed by a rule",
  OBSERVED: "Let through by observe mode",
  NONE: "Not allowed by any receipt",
  UNUSED: "Requested, and not used",
  DENIED: "Denied",
} as const;

export const CALLOUTS = {
  SELF_APPROVAL: "Self-approval",
  ANSWERED_IN_TERMINAL: "Terminal answer",
  NO_RECEIPT: "Ran with no receipt",
  OPERATION_MISMATCH: "Ran something else",
  RECEIPT_REUSED: "Receipt reused",
  NO_RESULT: "No result",
} as const;

export const RAN = {
  YES: "Ran",
  UNCOMPARED: "Ran, and gave no digest to compare",
  SOMETHING_ELSE: "Something else ran",
  NOT_REPORTED: "No run was reported",
  NO: "Not allowed to run",
} as const;

export type Basis = keyof typeof BASES;

export type Callout = keyof typeof CALLOUTS;

/** `since` is included and `until` is not. `name` is that of a quarter, month or year. */
export type ReportPeriod = { name: string | null; since: string | null; until: string | null; timeZone: string };

export type ReportHeader = {
  kind: "header";
  period: ReportPeriod;
  /** The filters and the reader's limits, a clause each. Empty when the report is of everything. */
  only: string[];
  madeAt: string;
  madeBy: string;
  size: number;
  checkpoint: string;
};

type Names = "project" | "task" | "agent" | "person" | "account" | "justification" | "receipt" | "invocation";

export type ReportRow = Record<Names, string | null> & {
  kind: "row";
  index: number;
  at: string;
  /** Of the decision, or of a run that no decision accounts for. */
  id: string;
  caller: string;
  operation: string;
  basis: Basis;
  approvers: string[];
  /** A sentence each. */
  terms: string[];
  ran: keyof typeof RAN;
  result: InvocationResult | null;
  callouts: Callout[];
};

/** Where the database differs from the signed log. */
export type ReportProblem = { kind: "problem"; index: number; message: string };

export type ReportEnd = {
  kind: "end";
  /** How many entries were proved against the checkpoint. */
  entries: number;
  rows: number;
  problems: number;
  bases: Record<Basis, number>;
  callouts: Record<Callout, number>;
};

/** A report is whole only if its last line is the `end`. A `progress` line counts entries. */
export type ReportLine =
  ReportHeader | ReportRow | ReportProblem | ReportEnd | { kind: "progress"; read: number; of: number };

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Such as `2026-07-01 09:30:00 +02:00`. Throws a RangeError for a zone that is not known. */
export function zonedTime(at: string | number, timeZone: string): string {
  const key = timeZone.toLowerCase();
  const clock =
    clocks.get(key) ??
    new Intl.DateTimeFormat("en", {
      ...{ timeZone, year: "numeric", month: "2-digit", day: "2-digit", timeZoneName: "longOffset" },
      ...{ hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" },
    });
  clocks.set(key, clock);
  const parts = Object.fromEntries(clock.formatToParts(new Date(at)).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, second, timeZoneName } = parts;
  return `${year}-${month}-${day} ${hour}:${minute}:${second} ${timeZoneName?.slice("GMT".length) || "+00:00"}`;
}

/** What a report is of, and what it rests on, by label. */
export function reportFacts({ period, only, madeAt, madeBy, size }: ReportHeader): Record<string, string> {
  const { name, since, until, timeZone } = period;
  const start = since === null ? "the ledger's start" : zonedTime(since, timeZone);
  const end = until === null ? "the checkpoint" : zonedTime(until, timeZone);
  const open = until !== null && until > madeAt ? ". It had not ended when this report was made" : "";
  return {
    Period: `${name ? `${name}: from` : "From"} ${start} up to ${end}${open}`,
    "Time zone": timeZone,
    Covers: only.length > 0 ? `Only ${only.join("; ")}` : "All projects and callers",
    Made: `${zonedTime(madeAt, timeZone)}, by ${madeBy}`,
    "As of": `The checkpoint at ${size.toLocaleString("en")} entries`,
  };
}

/** Whether the report can be relied on, in a sentence. */
export function reportVerdict({ entries, rows, problems }: ReportEnd): string {
  const count = (number: number): string => number.toLocaleString("en");
  return problems === 0
    ? `Complete. Rows: ${count(rows)}. Entries proved against the checkpoint: ${count(entries)}.`
    : `Do not rely on this report: the database differs from the signed log. Problems: ${count(problems)}. Run throughline audit verify --live.`;
}

/** Each label with its count. */
export function tallied<Key extends string>(
  labels: Record<Key, string>,
  counts: Record<Key, number>,
): [string, number][] {
  return (Object.keys(labels) as Key[]).map((key) => [labels[key], counts[key]]);
}
