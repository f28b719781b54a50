import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { conflict, ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import type { TrialFilter, TrialKind } from "../../model/policy.ts";
import { connect } from "../connect.ts";
import { type JsonOptions, note, printJson, say } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { SLOW } from "./documents.ts";
import { namesRevision, publishProject } from "./project.ts";
import { type ReportOptions, reportTrial } from "./report.ts";

const START = graphql(`
  mutation ($kind: PolicyTrialKind!, $revision: String!, $filter: PolicyTrialFilter) {
    startPolicyTrial(kind: $kind, revision: $revision, filter: $filter) { id total revision { id shortId } }
  }
`);
const ADVANCE = graphql("mutation ($id: ID!) { advancePolicyTrial(id: $id) { examined remaining } }");
const STOP = graphql("mutation ($id: ID!) { stopPolicyTrial(id: $id) { id revision { id shortId } } }");
const SHADOWS = graphql(
  "query ($following: Boolean) { policyTrials(kind: SHADOW, following: $following, first: 10) { nodes { id } } }",
);

/** Above this many decisions, a backtest is long enough that someone may want to resume it. */
const LONG = 5_000;

export async function backtest(
  name: string | undefined,
  options: TrialFilter & ReportOptions & { resume?: string },
): Promise<void> {
  const { json, examples, failOn, resume, ...filter } = options;
  if (resume === undefined ? name === undefined : name !== undefined || Object.keys(filter).length > 0) {
    throw badInput("Name a policy to backtest, or give --resume with no policy and no filter.");
  }
  const id = resume?.trim() ?? (await start("BACKTEST", name as string, filter)).id;
  await catchUp(id);
  await reportTrial(id, options);
}

export async function startShadow(name: string, { json, ...filter }: TrialFilter & JsonOptions): Promise<void> {
  const { id, revision } = await start("SHADOW", name, filter);
  if (json) return printJson({ id, revision });
  say(`${revision.shortId} is shadowing live decisions, as ${id}. It affects no answer.`);
  say("See where it disagrees with: throughline policy shadow report");
}

export async function reportShadow(given: string | undefined, options: ReportOptions): Promise<void> {
  const id = given?.trim() ?? (await shadowIds(null))[0];
  if (id === undefined)
    throw new ThroughlineError("NOT_FOUND", "There is no shadow. Start one with `throughline policy shadow REVISION`.");
  await catchUp(id);
  await reportTrial(id, options);
}

export async function stopShadow(given: string | undefined, { json }: JsonOptions): Promise<void> {
  const [id, ...others] = given === undefined ? await shadowIds(true) : [given.trim()];
  if (id === undefined) throw new ThroughlineError("NOT_FOUND", "No shadow is running.");
  if (others.length > 0) throw conflict(`Several shadows are running. Name one: ${[id, ...others].join(", ")}.`);
  const { stopPolicyTrial: stopped } = await request(connect(), STOP, { id });
  if (json) printJson(stopped);
  else
    say(`Stopped the shadow of ${stopped.revision.shortId}. Its report stays: throughline policy shadow report ${id}`);
}

async function start(
  kind: TrialKind,
  name: string,
  filter: TrialFilter,
): Promise<{ id: string; revision: { shortId: string } }> {
  const revision = namesRevision(name) ? name : (await publishProject(name, {})).revision.id;
  const { startPolicyTrial: trial } = await request(connect(), START, { kind, revision, filter }, SLOW);
  if ((trial.total ?? 0) > LONG)
    note(`If this is cut short, go on with: throughline policy backtest --resume ${trial.id}`);
  return trial;
}

/** Up to the decisions that were waiting at first, since a shadow under live traffic is never done. */
async function catchUp(id: string): Promise<void> {
  const connection = connect();
  const progress = startProgress("Evaluating");
  try {
    for (let goal: number | undefined; ; ) {
      const { examined, remaining } = (await request(connection, ADVANCE, { id }, SLOW)).advancePolicyTrial;
      goal ??= examined + remaining;
      if (remaining === 0 || examined >= goal) return;
      progress.update(examined, goal);
    }
  } finally {
    progress.finish();
  }
}

async function shadowIds(following: boolean | null): Promise<string[]> {
  return (await request(connect(), SHADOWS, { following })).policyTrials.nodes.map(({ id }) => id);
}
