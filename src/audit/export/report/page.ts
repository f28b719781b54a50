// A report as one HTML page to print. It has no script, and loads nothing.
import { sha256 } from "../../../model/digest.ts";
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
import { visible } from "../../../model/visible.ts";

/** The totals are known last and shown first. Until the end has come, the page says that it is cut off. */
const STYLE = `
@page { size: landscape; margin: 14mm 12mm; @bottom-right { content: "Page " counter(page) " of " counter(pages); font: 8pt sans-serif } }
body { display: flex; flex-direction: column; gap: 10pt; margin: 0; font: 9pt/1.35 system-ui, sans-serif; color: #111; background: #fff }
@media screen { body { max-width: 90rem; margin: 2rem auto; padding: 0 1rem; font-size: 10.5pt } }
header, #totals { order: -1 }
h1 { margin: 0 0 6pt; font-size: 1.8em }
h2 { margin: 0 0 3pt; font-size: 1.1em }
p, pre, dd { margin: 0 }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 1pt 12pt; margin: 0; align-content: start }
dt, small { color: #444 }
code, pre { font: .92em ui-monospace, monospace; white-space: pre-wrap }
dd, td, pre { overflow-wrap: anywhere }
.columns { display: flex; flex-wrap: wrap; gap: 10pt 36pt; margin-top: 8pt }
.columns dd { font-weight: bold }
.columns > :last-child { flex: 1 1 30em }
table { width: 100%; table-layout: fixed; border-collapse: collapse }
th, td { padding: 3pt 5pt; border-bottom: .5pt solid #999; text-align: left; vertical-align: top }
th { border-bottom: 1.5pt solid #111 }
th:nth-child(1) { width: 11% } th:nth-child(2) { width: 18% } th:nth-child(4) { width: 32% } th:nth-child(5) { width: 13% }
tr, footer { break-inside: avoid }
td > * { display: block; unicode-bidi: isolate }
mark { width: fit-content; margin-top: 2pt; padding: 0 3pt; border: 1pt solid #111; background: #ffe9a8; font-weight: bold }
.bad { padding: 4pt; border: 2pt solid #b00020; color: #b00020; font-weight: bold }
body:has(footer) #cut { display: none }
footer p + p { margin-top: 26pt }
`;

/** Names the page's style in a content security policy. */
export const REPORT_STYLE_SOURCE: string = `'sha256-${sha256(STYLE).toString("base64")}'`;

const HEADINGS = ["When", "Who asked, on which account", "What", "Who approved, on what terms", "Whether it ran"];

export function pageText(line: ReportLine, header: ReportHeader): string {
  if (line.kind === "header") return opening(line);
  if (line.kind === "row") return rowText(line, header.period.timeZone);
  if (line.kind === "problem")
    return `<tr><td colspan="5" class="bad">${escaped(`Entry ${line.index}: ${line.message}`)}</td></tr>\n`;
  return line.kind === "end" ? closing(line, header) : "\n";
}

function escaped(text: string): string {
  return visible(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** An element for each text that is there. */
function tags(name: string, ...texts: (string | null)[]): string {
  return texts.map((text) => (text ? `<${name}>${escaped(text)}</${name}>` : "")).join("");
}

function list(pairs: [string, string | number][]): string {
  return `<dl>${pairs.map(([label, value]) => tags("dt", label) + tags("dd", value.toLocaleString("en"))).join("")}</dl>`;
}

function opening(header: ReportHeader): string {
  const title = ["Consequential operations", header.period.name].filter(Boolean).join(", ");
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src ${REPORT_STYLE_SOURCE}">
${tags("title", title)}<style>${STYLE}</style></head><body>
<header>${tags("h1", title)}<p id="cut" class="bad">This report is cut off, or still loading. Do not rely on it.</p>
${list(Object.entries(reportFacts(header)))}</header>
<main><table><thead><tr>${tags("th", ...HEADINGS)}</tr></thead><tbody>
`;
}

function rowText(row: ReportRow, timeZone: string): string {
  const work = [row.project, row.task, row.agent].filter(Boolean).join(" / ");
  const cells = [
    tags("span", zonedTime(row.at, timeZone)) + tags("small", `Entry ${row.index}`),
    tags("b", row.person ?? row.caller) +
      tags("span", row.person && row.caller, row.account ?? "No account") +
      tags("small", work),
    tags("code", row.operation) + tags("small", row.justification && `Why: ${row.justification}`, row.id),
    tags("b", BASES[row.basis]) + tags("span", ...row.terms),
    tags("span", RAN[row.ran]) + tags("b", row.result) + tags("mark", ...row.callouts.map((each) => CALLOUTS[each])),
  ];
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>\n`;
}

function closing(end: ReportEnd, { checkpoint }: ReportHeader): string {
  const verdict = `<p${end.problems > 0 ? ' class="bad"' : ""}>${tags("b", reportVerdict(end))}</p>`;
  const blank = "_".repeat(32);
  return `</tbody></table></main>
<section id="totals">${verdict}<div class="columns">
<div><h2>Called out</h2>${list(tallied(CALLOUTS, end.callouts))}</div>
<div><h2>Rows</h2>${list(tallied(BASES, end.bases))}</div>
<div><h2>The signed checkpoint</h2><pre>${checkpoint.split("\n").map(escaped).join("\n")}</pre>
<small>Ordinary work that the built-in rules allow is left out. Runs and results are as the agents' hosts reported them.
What neither asked the gate nor was reported to it is not here.</small></div></div></section>
<footer>${verdict}<p>End of the report. Reviewed by ${blank} Date ${blank}</p></footer></body></html>
`;
}
