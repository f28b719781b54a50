import { stringify } from "yaml";
import { hostNamed } from "../../integrations/hosts/lookup.ts";
import { counted } from "../policy/words.ts";
import { details, shorten, table } from "../terminal/layout.ts";
import { note, print, render, say, styled } from "../terminal/print.ts";
import type { Cause } from "./causes.ts";
import type { Skipped } from "./read.ts";
import type { Rehearsal } from "./rehearse.ts";

const MAX_ROWS = 12;
const MAX_FILES = 5;

export function printReport(rehearsal: Rehearsal, policy: string): void {
  const { calls, byHost, conversations, from, until, asked, denied, consequences, others, suggestion } = rehearsal;
  const share = (count: number): string => `${count.toLocaleString("en")} (${((100 * count) / calls).toFixed(2)}%)`;
  const hosts = Object.keys(byHost).map((name) => hostNamed(name).title);
  const period = `${from?.slice(0, 10)} to ${until?.slice(0, 10)}`;
  say(`${counted(calls, "call")} in ${counted(conversations, "conversation")} of ${hosts.join(" and ")}, ${period}.`);
  say(`Judged by ${policy}. Nothing was sent or recorded.`);
  const stops = asked + denied;
  const rate = stops === 0 ? "" : `, one call in ${Math.round(calls / stops)}; ${denied} denied outright`;
  print([
    "",
    ...details([
      ["Would have run", share(calls - stops)],
      ["Would have been stopped", share(stops) + rate],
      ["  for a consequence", share(consequences.stops)],
      ["  for another cause", share(others.stops)],
    ]),
  ]);
  printCauses("Consequences that it would have caught", consequences.causes);
  printCauses("The commonest other causes", others.causes);

  if (suggestion !== null) {
    const title = `These settings end ${suggestion.ends.toLocaleString("en")} of those stops, and leave ${share(others.stops - suggestion.ends)}`;
    print(["", render(styled("bold", title))]);
    say("Keep what you know to be harmless, in your policy's settings. To try a file of them, use --policy FILE.");
    print(["", ...stringify(suggestion.settings, { lineWidth: 0 }).trimEnd().split("\n").map(render)]);
  }
  print([""]);
  say("To put the gate in front of your agent: throughline service install, then throughline install HOST.");
}

function printCauses(title: string, causes: Cause[]): void {
  if (causes.length === 0) return;
  const rows = causes
    .slice(0, MAX_ROWS)
    .map(({ stops, cause, example }) => [stops.toLocaleString("en"), shorten(cause, 40), shorten(example, 60)]);
  print(["", render(styled("bold", title)), ...table(["STOPS", "CAUSE", "FOR EXAMPLE"], rows)]);
  if (causes.length > MAX_ROWS) say(styled("dim", `and ${causes.length - MAX_ROWS} more, which --json lists`));
}

export function noteSkipped({ lines, calls, files }: Skipped): void {
  if (lines > 0) note(`Passed over ${counted(lines, "line")}: cut off, or not a transcript's JSON.`);
  if (calls > 0) note(`Passed over ${counted(calls, "call")} whose input is not what the tool takes.`);
  for (const { path, problem } of files.slice(0, MAX_FILES)) note(`Could not read ${path}: ${problem}.`);
  if (files.length > MAX_FILES) note(`Could not read ${counted(files.length - MAX_FILES, "other file")}.`);
}
