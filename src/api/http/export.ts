// Exports are streams, which GraphQL has no good way to send, so they have routes of their own.
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { coerceInputValue, type GraphQLInputType } from "graphql";
import { csvHeading, csvRows } from "../../audit/export/csv.ts";
import { type Export, evidenceText } from "../../audit/export/evidence.ts";
import { liveLines } from "../../audit/export/live.ts";
import { ocsfEvent } from "../../audit/export/ocsf.ts";
import { REPORT_FORMATS, type ReportFormat, reportText } from "../../audit/export/report/formats.ts";
import { periodOf } from "../../audit/export/report/period.ts";
import { type Report, reportLines } from "../../audit/export/report/report.ts";
import { isUnfiltered, LIST_NAMES, type ListName, selected } from "../../audit/export/select.ts";
import { summaries } from "../../audit/export/summary.ts";
import { jsonLine } from "../../audit/lines.ts";
import { DECISIONS } from "../../audit/search/facets.ts";
import { type Filter, searchOf } from "../../audit/search/filter.ts";
import type { Stored } from "../../audit/stored.ts";
import { requireStillValid } from "../../gate/access/authenticate.ts";
import type { Gate } from "../../gate/gate.ts";
import { requirePermission, requireUnlimited } from "../../identity/access.ts";
import { messageOf } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import type { Credential } from "../../model/principal.ts";
import { parseIndex } from "../../store/paging.ts";
import { quota } from "../admission/admission.ts";
import { schema } from "../schema/index.ts";
import type { Handler } from "./endpoint.ts";
import { authenticateRequest } from "./session-cookie.ts";

const FILES = {
  jsonl: { type: "application/x-ndjson", extension: "jsonl" },
  csv: { type: "text/csv; charset=utf-8", extension: "csv" },
  ocsf: { type: "application/x-ndjson", extension: "ocsf.jsonl" },
  html: { type: "text/html; charset=utf-8", extension: "html" },
};

const FORMATS = ["jsonl", "csv", "ocsf"] as const;

type Format = (typeof FORMATS)[number];

const FILTER_TYPES: Record<ListName, string> = {
  decisions: "DecisionFilter",
  approvals: "ApprovalFilter",
  sessions: "SessionFilter",
  invocations: "InvocationFilter",
};

const PARAMETERS = ["format", "list", "filter", "from", "extends"];
const REPORT_PARAMETERS = ["format", "period", "timeZone", "filter"];
const FILTERS_OF_ANY_ENTRY = ["project", "task", "since", "until"];
const EXPORTS_PER_CALLER = 4;

export function exportRoutes(gate: Gate): [path: string, handler: Handler][] {
  const takeExport = quota(EXPORTS_PER_CALLER, "exports in progress");

  function route(
    handle: (credential: Credential, request: IncomingMessage, response: ServerResponse) => Promise<void>,
  ): Handler {
    return async (request, response) => {
      if (request.method !== "GET") throw badInput("Ask for an export by GET.");
      const credential = await authenticateRequest(gate, await gate.views.fresh(), request);
      requirePermission(credential, "AUDIT");
      const release = takeExport(credential.caller);
      try {
        await handle(credential, request, response);
      } finally {
        release();
      }
    };
  }

  return [
    [
      "/audit/export",
      route((credential, request, response) => {
        const { format, job } = readRequest(gate, credential, request);
        const batches = selected(gate, credential, job.selection, job.head.size);
        attach(response, `throughline-${job.head.size}`, format);
        return send(
          gate,
          response,
          format === "jsonl" ? evidenceText(gate, job, batches) : flatText(gate, job, batches, format),
        );
      }),
    ],
    [
      "/audit/report",
      route((credential, request, response) => {
        const { format, job } = readReportRequest(gate, credential, request);
        attach(response, `throughline-report-${job.period.name ?? job.head.size}`, format);
        return send(gate, response, reportText(reportLines(gate, job), format));
      }),
    ],
    [
      "/audit/live",
      route((credential, _, response) => {
        requireUnlimited(credential, "AUDIT");
        response.setHeader("content-type", FILES.jsonl.type);
        return send(gate, response, liveText(gate, credential));
      }),
    ],
  ];
}

function attach(response: ServerResponse, name: string, format: keyof typeof FILES): void {
  response.setHeader("content-type", FILES[format].type);
  response.setHeader("content-disposition", `attachment; filename="${name}.${FILES[format].extension}"`);
}

/** A failure midway breaks the connection, so that no client takes a part for the whole. */
async function send({ ledger, log }: Gate, response: ServerResponse, text: AsyncIterable<string>): Promise<void> {
  response.setHeader("x-ledger-size", ledger.head.size).setHeader("x-accel-buffering", "no").flushHeaders();
  await pipeline(text, response).catch((error: unknown) =>
    log.warn({ cause: messageOf(error) }, "An export broke off."),
  );
}

async function* flatText(
  gate: Gate,
  { credential, selection, head }: Export,
  batches: AsyncIterable<Stored[]>,
  format: Format,
): AsyncGenerator<string> {
  if (format === "csv") yield csvHeading();
  const whole = isUnfiltered(credential, selection) ? { start: selection.from, end: head.size } : null;
  for await (const batch of summaries(gate.db, batches, whole)) {
    yield format === "csv"
      ? csvRows(batch)
      : batch.map((summary) => jsonLine(ocsfEvent(summary, head.signer.name))).join("");
  }
}

async function* liveText(gate: Gate, credential: Credential): AsyncGenerator<string> {
  for await (const lines of liveLines(gate.db)) {
    await requireStillValid(gate.views.current(), credential, gate.now());
    yield lines.map(jsonLine).join("");
  }
}

function readRequest(
  { ledger: { head } }: Gate,
  credential: Credential,
  request: IncomingMessage,
): { format: Format; job: Export } {
  const parameters = readParameters(request, PARAMETERS);
  const position = (name: string): number | null => {
    const index = parameters.has(name) ? parseIndex(name, parameters.get(name) as string) : null;
    if (index === null || index <= head.size) return index;
    throw badInput(
      `${name} is ${index}, but the ledger has ${head.size} entries. If it once had that many, it was rolled back.`,
    );
  };
  const list = readWord(parameters, "list", LIST_NAMES);
  const filter = readFilter(parameters, FILTER_TYPES[list ?? "decisions"]);
  const other = Object.keys(filter).find((name) => filter[name] != null && !FILTERS_OF_ANY_ENTRY.includes(name));
  if (list === null && other)
    throw badInput(`Not every entry has ${other}. To filter by it, name a list: ${LIST_NAMES.join(", ")}.`);
  const selection = { list, filter, from: position("from") ?? 0 };
  const format = readWord(parameters, "format", FORMATS) ?? "jsonl";
  return { format, job: { credential, selection, head, extends: position("extends") } };
}

function readReportRequest(
  { ledger: { head }, now }: Gate,
  credential: Credential,
  request: IncomingMessage,
): { format: ReportFormat; job: Report } {
  const parameters = readParameters(request, REPORT_PARAMETERS);
  const given = readFilter(parameters, "AuditFindingFilter");
  // It refuses what any search would.
  searchOf(DECISIONS, credential, given);
  const { since, until, ...fields } = given;
  const period = periodOf(parameters.get("period"), { since, until }, parameters.get("timeZone") ?? "UTC", now());
  const filter = Object.entries(fields).filter((field): field is [string, string] => field[1] != null);
  return {
    format: readWord(parameters, "format", REPORT_FORMATS) ?? "jsonl",
    job: { credential, head, period, filter },
  };
}

/** A misspelt filter must not widen an export. */
function readParameters({ url = "" }: IncomingMessage, names: string[]): URLSearchParams {
  const parameters = new URLSearchParams(url.replace(/^[^?]*/, ""));
  for (const name of parameters.keys()) {
    if (!names.includes(name) || parameters.getAll(name).length > 1)
      throw badInput(`An export takes ${names.join(", ")}, each once.`);
  }
  return parameters;
}

function readWord<Word extends string>(parameters: URLSearchParams, name: string, words: readonly Word[]): Word | null {
  const given = parameters.get(name) as Word | null;
  if (given !== null && !words.includes(given)) throw badInput(`${name} must be one of ${words.join(", ")}.`);
  return given;
}

function readFilter(parameters: URLSearchParams, type: string): Filter {
  try {
    const given: unknown = JSON.parse(parameters.get("filter") ?? "{}");
    return (coerceInputValue(given, schema.getType(type) as GraphQLInputType) ?? {}) as Filter;
  } catch (error) {
    throw badInput(`The filter is not valid: ${messageOf(error)}`.toWellFormed());
  }
}
