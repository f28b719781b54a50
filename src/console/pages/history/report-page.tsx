import { useQuery } from "@tanstack/react-query";
import { Download, FileCheck, Printer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link, useSearchParams } from "wouter";
import {
  BASES,
  CALLOUTS,
  RAN,
  type ReportEnd,
  type ReportHeader,
  type ReportLine,
  type ReportRow,
  reportFacts,
  reportVerdict,
  tallied,
  zonedTime,
} from "../../../model/report.ts";
import { now } from "../../api/clock.ts";
import { queryClient, useChange } from "../../api/queries.ts";
import { download } from "../../api/transport.ts";
import { Badge } from "../../ui/badge.tsx";
import { Input } from "../../ui/form.tsx";
import { Card, Facts, Notice, Page } from "../../ui/layout.tsx";
import { Empty, Failure, Loaded } from "../../ui/states.tsx";
import { type Column, Table } from "../../ui/table.tsx";
import { Bold, Code, Text } from "../../ui/text.tsx";
import { TIME_ZONE } from "../../ui/time.tsx";
import { save } from "./export.tsx";
import { withParams } from "./filters.tsx";

const MAX_SHOWN_ROWS = 200;

export function ReportPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const { period, timeZone = TIME_ZONE, project, person } = Object.fromEntries(search);
  const [made, setMade] = useState(0);
  const query = new URLSearchParams({ period: period ?? "", timeZone, filter: JSON.stringify({ project, person }) });
  return (
    <Page title="Report" summary="Everything consequential in a period: who asked, who approved, and what ran.">
      <search className="card card-body filters">
        <form
          key={search.toString()}
          onSubmit={(event) => {
            event.preventDefault();
            const fields = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim()]);
            setSearch(withParams(new URLSearchParams(), Object.fromEntries(fields)));
            queryClient.removeQueries({ queryKey: ["report"] });
            setMade(made + 1);
          }}
        >
          <div className="fields roomy">
            <Input
              name="period"
              label="Period"
              required
              defaultValue={period ?? "last-quarter"}
              suggestions={periods()}
            />
            <Input
              name="timeZone"
              label="Time zone"
              required
              defaultValue={timeZone}
              suggestions={["UTC", ...Intl.supportedValuesOf("timeZone")]}
            />
            <Input name="project" label="Project" placeholder="Any" defaultValue={project} />
            <Input name="person" label="Person" placeholder="Any" defaultValue={person} />
            <button type="submit">Make the report</button>
          </div>
        </form>
      </search>
      {period ? (
        <Report key={made} path={`/audit/report?${query}`} />
      ) : (
        <div className="card">
          <Empty icon={FileCheck} title="Name a period">
            A quarter such as <code>2026-Q3</code>, a month, a year, or a range such as <code>2026-02..2026-04</code>.
          </Empty>
        </div>
      )}
    </Page>
  );
}

function periods(): string[] {
  const year = new Date(now()).getFullYear();
  const quarters = [year - 1, year].flatMap((each) => [1, 2, 3, 4].map((quarter) => `${each}-Q${quarter}`));
  return ["last-quarter", "this-quarter", ...quarters];
}

async function fetchLines(path: string): Promise<ReportLine[]> {
  const text = await (await download(`${path}&format=jsonl`)).text();
  const lines = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as ReportLine);
  if (lines.at(-1)?.kind !== "end") throw new Error("The report broke off, and is not complete.");
  return lines;
}

/** The tab opens at the click, since a browser would stop one that opened later. */
async function openToPrint(path: string): Promise<void> {
  const tab = window.open();
  try {
    const file = await download(`${path}&format=html`);
    if (tab) tab.location.href = URL.createObjectURL(new Blob([file], { type: "text/html" }));
    else save(file);
  } catch (error) {
    tab?.close();
    throw error;
  }
}

function Report({ path }: { path: string }): ReactNode {
  // A report reads the whole period, so it is made only when it is asked for.
  const report = useQuery({
    queryKey: ["report", path],
    queryFn: () => fetchLines(path),
    staleTime: "static",
    gcTime: 0,
  });
  const file = useChange(async (format: "csv" | "html") =>
    format === "html" ? openToPrint(path) : save(await download(`${path}&format=csv`)),
  );
  return (
    <>
      <div className="row">
        <button type="button" disabled={file.isPending} onClick={() => file.mutate("csv")}>
          <Download /> Download CSV
        </button>
        <button type="button" disabled={file.isPending} onClick={() => file.mutate("html")}>
          <Printer /> Page to print
        </button>
        <span className="muted">Each is made afresh, and carries its own checkpoint.</span>
      </div>
      <Failure error={file.error} />
      <Loaded query={report}>{(lines) => <Shown lines={lines} />}</Loaded>
    </>
  );
}

function Shown({ lines }: { lines: ReportLine[] }): ReactNode {
  const [header, end] = [lines[0] as ReportHeader, lines.at(-1) as ReportEnd];
  const rows = lines.filter((line) => line.kind === "row");
  const problems = lines.filter((line) => line.kind === "problem").slice(0, MAX_SHOWN_ROWS);
  const sorted = rows.toSorted((one, other) => Number(other.callouts.length > 0) - Number(one.callouts.length > 0));
  const facts = Object.entries(reportFacts(header)).map(([label, value]) => [label, <Text key={label}>{value}</Text>]);
  const bases = tallied(BASES, end.bases).flatMap(([label, count]) => (count > 0 ? `${label}: ${count}` : []));
  const part = rows.length > MAX_SHOWN_ROWS ? `. Only ${MAX_SHOWN_ROWS} are shown here, and the files have all` : "";
  return (
    <>
      <Notice tone={end.problems > 0 ? "bad" : "good"} role="status" title={reportVerdict(end)}>
        {problems.map(({ index, message }) => (
          <p key={`${index} ${message}`}>
            <Text>{`Entry ${index}: ${message}`}</Text>
          </p>
        ))}
      </Notice>
      <Card title="What it rests on">
        <Facts
          of={{
            ...Object.fromEntries(facts),
            Rows: bases.join(". ") || "None",
            "Called out": (
              <div className="row">
                {tallied(CALLOUTS, end.callouts).map(([label, count]) => (
                  <Badge key={label} tone={count > 0 ? "warn" : "plain"}>{`${label}: ${count}`}</Badge>
                ))}
              </div>
            ),
            Checkpoint: header.checkpoint
              .split("\n")
              .filter(Boolean)
              .map((line) => (
                <div key={line}>
                  <Code>{line}</Code>
                </div>
              )),
          }}
        />
      </Card>
      {rows.length > 0 && (
        <Card title="Operations" aside={`Those called out come first${part}`} flush>
          <Table
            label="Operations"
            columns={columnsIn(header.period.timeZone)}
            rows={sorted.slice(0, MAX_SHOWN_ROWS)}
          />
        </Card>
      )}
    </>
  );
}

function columnsIn(timeZone: string): Column<ReportRow>[] {
  const small = (texts: (string | null)[]): ReactNode =>
    [...new Set(texts)].map(
      (text) =>
        text && (
          <small key={text}>
            <Text>{text}</Text>
          </small>
        ),
    );
  return [
    {
      name: "Operation",
      main: true,
      cell: ({ id, basis, operation, terms }) => (
        <>
          <Link href={`/${basis === "NONE" ? "invocations" : "decisions"}/${id}`}>
            <Code>{operation}</Code>
          </Link>
          {small([`${BASES[basis]}. ${terms.join(" ")}`])}
        </>
      ),
    },
    {
      name: "By",
      cell: ({ person, caller, account, project }) => (
        <>
          <Bold>{person ?? caller}</Bold>
          {small([account, project])}
        </>
      ),
    },
    {
      name: "Run",
      cell: ({ ran, result, callouts }) => (
        <>
          {[RAN[ran], result].filter(Boolean).join(": ")}
          <div className="row">
            {callouts.map((callout) => (
              <Badge key={callout} tone="warn">
                {CALLOUTS[callout]}
              </Badge>
            ))}
          </div>
        </>
      ),
    },
    { name: "Time", cell: ({ at }) => <time dateTime={at}>{zonedTime(at, timeZone)}</time> },
  ];
}
