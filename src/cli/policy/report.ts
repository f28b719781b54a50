// The report of a backtest or a shadow. Whatever becomes more permissive comes first.
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { notFound } from "../../model/errors.ts";
import type { Direction } from "../../model/policy.ts";
import { connect } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { table } from "../terminal/layout.ts";
import { collect, type FetchPage } from "../terminal/pages.ts";
import { type JsonOptions, note, print, printJson, say, styled } from "../terminal/print.ts";
import { summaryText } from "../terminal/words.ts";
import { SLOW } from "./documents.ts";
import { counted } from "./words.ts";

export type ReportOptions = JsonOptions & { examples: number; failOn?: "looser" | "change" };

type Trial = NonNullable<ResultOf<typeof TRIAL>["policyTrial"]>;

type Example = NonNullable<ResultOf<typeof EXAMPLES>["policyTrial"]>["differences"]["nodes"][number];

const TRIAL = graphql(`
  query ($id: ID!) {
    policyTrial(id: $id) {
      id kind revision { id shortId } filter startedAt following stopped total examined redacted erased failed simulated
      changes { looser stricter reader assumed redactedLooser redactedStricter }
      byOutcome { direction before after count }
      byRule { direction before after name count example { id } }
      byAction { direction before after name count example { id } }
    }
  }
`);

const EXAMPLES = graphql(`
  query ($id: ID!, $direction: PolicyDirection, $first: Int, $after: String, $whole: Boolean!) {
    policyTrial(id: $id) {
      differences(direction: $direction, first: $first, after: $after) {
        nodes {
          direction cause before after rules actions codes terms redacted assumed
          decision {
            id at policyRevision readerVersion session { project agent }
            operation { action summary { text omitted } ... @include(if: $whole) { targets params } }
          }
        }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);

const INDENT = "  ";
const CAUSES = { POLICY: [], READER: "by the reader", BOTH: "by the reader and the policy" };

export async function reportTrial(id: string, { json, examples: most, failOn }: ReportOptions): Promise<void> {
  const { policyTrial: trial } = await request(connect(), TRIAL, { id }, SLOW);
  if (!trial) throw notFound("backtest or shadow", id);
  const whole = json === true;
  const examples = [
    ...(await examplesOf(id, "LOOSER", most, whole)),
    ...(await examplesOf(id, "STRICTER", most, whole)),
  ];
  if (json) printJson({ ...trial, examples });
  else describe(trial, examples);

  const why = failOn === undefined ? undefined : failureOf(trial, failOn);
  if (why === undefined) return;
  note(`Failing, because ${why}.`);
  process.exitCode = EXIT.failed;
}

/** A check in CI must not pass on a doubt: an uncertain change counts, and so does a filter that lets nothing through. */
function failureOf(trial: Trial, failOn: "looser" | "change"): string | undefined {
  const { looser, stricter, redactedLooser, redactedStricter } = trial.changes;
  const changed = looser + redactedLooser + (failOn === "change" ? stricter + redactedStricter : 0);
  if (changed > 0) return `${counted(changed, "answer")} would ${failOn === "change" ? "change" : "get looser"}`;
  if (trial.stopped) return "the backtest was stopped before its end";
  if (trial.failed > 0) return "the candidate gave POLICY_ERROR";
  return trial.examined === trial.erased ? "there was no decision to evaluate. Check the filters" : undefined;
}

async function examplesOf(id: string, direction: Direction, most: number, whole: boolean): Promise<Example[]> {
  const connection = connect();
  const fetchPage: FetchPage<Example> = async (page) => {
    const { policyTrial } = await request(connection, EXAMPLES, { id, direction, whole, ...page }, SLOW);
    return (policyTrial as NonNullable<typeof policyTrial>).differences;
  };
  return collect(fetchPage, most, () => {});
}

function describe(trial: Trial, examples: Example[]): void {
  const { kind, revision, examined, redacted, erased, failed, simulated, changes } = trial;
  const title = kind === "BACKTEST" ? "Backtest" : trial.following ? "Shadow" : "Stopped shadow";
  say(styled("bold", `${title} of ${revision.shortId}`), ` over ${counted(examined, "decision")}`);
  if (trial.stopped)
    say(styled("yellow", `It was stopped after ${examined} of ${trial.total}, and says nothing of the rest.`));
  const unchanged = examined - redacted - erased - changes.looser - changes.stricter;
  const [looser, stricter, same] = [changes.looser, changes.stricter, unchanged].map((count) =>
    count.toLocaleString("en"),
  );
  say(`${looser} more permissive, ${stricter} stricter, ${same} unchanged`);
  if (redacted > 0) {
    say(
      `Apart from those, ${counted(redacted, "decision")} had a secret removed: ${changes.redactedLooser} more permissive, ${changes.redactedStricter} stricter.`,
    );
  }
  if (erased > 0) say(`Apart from those, ${counted(erased, "decision")} had been erased, and could not be evaluated.`);
  if (failed > 0) say(styled("red", `The candidate failed on ${counted(failed, "decision")}, with POLICY_ERROR.`));

  describeDirection(trial, "LOOSER", examples);
  describeDirection(trial, "STRICTER", examples);
  const remarks = [
    changes.reader > 0 &&
      `For ${counted(changes.reader, "change")}, the cause is the shell reader and not the policy. Today's reader applies under any revision.`,
    changes.assumed > 0 &&
      `For ${counted(changes.assumed, "change")}, no approval was looked for at the time, so none is taken to exist.`,
    simulated > 0 &&
      `For ${counted(simulated, "decision")}, a new counter was simulated from the decisions examined here.`,
    examples[0] && `To see why: throughline policy eval ${revision.shortId} --decision ${examples[0].decision.id}`,
  ].filter((remark) => typeof remark === "string");
  for (const line of remarks.length > 0 ? ["", ...remarks] : []) say(line);
}

function describeDirection({ byOutcome, byRule, byAction }: Trial, direction: Direction, all: Example[]): void {
  const examples = all.filter((example) => example.direction === direction);
  if (examples.length === 0) return;
  say();
  say(direction === "LOOSER" ? styled("red", "More permissive") : styled("yellow", "Stricter"));
  const rows = Object.entries({ outcome: byOutcome, rule: byRule, action: byAction }).flatMap(([label, groups]) =>
    groups
      .filter((group) => group.direction === direction)
      .map((group, position) => [
        styled("dim", position === 0 ? `by ${label}` : ""),
        group.count.toLocaleString("en"),
        changeOf(group),
        "name" in group ? `${group.name}` : "",
      ]),
  );
  const shown = examples.map((example) => [example.decision.id, changeOf(example), summaryOf(example)]);
  print([...table([], rows), "", ...table([], shown)].map((line) => (INDENT + line).trimEnd()));
}

function changeOf({ before, after }: { before: string; after: string }): string {
  return before === after ? "other terms" : `${before} -> ${after}`;
}

function summaryOf({ decision: { operation, session }, cause, terms, redacted }: Example): string {
  const what = summaryText(operation, 80).replace(/^shell\.exec /, "");
  const remarks = [session?.project ?? [], CAUSES[cause], terms, redacted ? "redacted" : []].flat();
  return what + (remarks.length > 0 ? ` (${remarks.join(", ")})` : "");
}
