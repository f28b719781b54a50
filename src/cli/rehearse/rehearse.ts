import { DEFAULT_LIMITS } from "../../model/limits.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import type { Evaluation } from "../../policy/runtime/guarantees.ts";
import { type Bundle, loadPolicy, revisionOf } from "../../policy/runtime/policy.ts";
import { type Cause, type Stop, stopOf, tally } from "./causes.ts";
import { inputMaker } from "./input.ts";
import { callsIn, type Skipped, type Transcript } from "./read.ts";
import { commonestKinds } from "./suggest.ts";

export type Rehearsal = {
  policyRevision: string;
  transcripts: number;
  conversations: number;
  /** The times of the first call and the last. */
  from: string | null;
  until: string | null;
  calls: number;
  byHost: Record<string, number>;
  asked: number;
  denied: number;
  /** Each stop is in one of these two. */
  consequences: { stops: number; causes: Cause[] };
  others: { stops: number; causes: Cause[] };
  /** `ends` is how many of the stops were allowed when they were judged again with these settings. */
  suggestion: { settings: object; ends: number } | null;
  skipped: Skipped;
};

/** Enough to keep the policy's thread busy while this one reads on. */
const BATCH = 256;

export async function rehearse(
  files: Transcript[],
  given: Bundle,
  skipped: Skipped,
  advance: (bytes: number) => void,
): Promise<Rehearsal> {
  // The question is what enforcing would stop.
  const bundle = { ...given, settings: { ...given.settings, observe: {} } };
  const byHost: Record<string, number> = {};
  const conversations = new Set<string | undefined>();
  let [from, until] = [Number.POSITIVE_INFINITY, 0];

  async function* inputs(): AsyncGenerator<AuthorizeInput> {
    const inputOf = inputMaker(process.env);
    for await (const found of callsIn(files, skipped, advance)) {
      const input = await inputOf(found).catch(() => void skipped.calls++);
      if (input === undefined) continue;
      byHost[found.host.name] = (byHost[found.host.name] ?? 0) + 1;
      conversations.add(found.conversation);
      [from, until] = [Math.min(from, input.now), Math.max(until, input.now)];
      yield input;
    }
  }

  const stops: Stop[] = [];
  for await (const evaluation of judged(bundle, inputs())) {
    if (evaluation.verdict.outcome !== "ALLOW") stops.push(stopOf(evaluation));
  }
  const calls = Object.values(byHost).reduce((sum, count) => sum + count, 0);
  const denied = stops.filter(({ isDenied }) => isDenied).length;
  const [consequences, others] = [true, false].map((wanted) =>
    stops.filter(({ isConsequence }) => isConsequence === wanted),
  ) as [Stop[], Stop[]];
  return {
    policyRevision: revisionOf(given),
    transcripts: files.length,
    conversations: conversations.size,
    from: calls === 0 ? null : new Date(from).toISOString(),
    until: calls === 0 ? null : new Date(until).toISOString(),
    ...{ calls, byHost, asked: stops.length - denied, denied },
    consequences: { stops: consequences.length, causes: tally(consequences) },
    others: { stops: others.length, causes: tally(others) },
    suggestion: await suggestion(bundle, others),
    skipped,
  };
}

async function suggestion({ module, settings }: Bundle, stops: Stop[]): Promise<Rehearsal["suggestion"]> {
  const added = commonestKinds(stops, settings);
  const approvals = { ...settings.approvals, remembered: { ...settings.approvals.remembered, ...added } };
  const inputs = stops.flatMap(({ unknown }) => unknown?.input ?? []);
  let ends = 0;
  for await (const { verdict } of judged({ module, settings: { ...settings, approvals } }, inputs)) {
    if (verdict.outcome === "ALLOW") ends++;
  }
  return ends === 0 ? null : { settings: { approvals: { remembered: added } }, ends };
}

async function* judged(
  bundle: Bundle,
  inputs: AsyncIterable<AuthorizeInput> | Iterable<AuthorizeInput>,
): AsyncGenerator<Evaluation> {
  const policy = loadPolicy(bundle, DEFAULT_LIMITS);
  const waiting: Promise<Evaluation>[] = [];
  try {
    for await (const input of inputs) {
      waiting.push(policy.authorize(input).then((verdict) => ({ input, verdict })));
      if (waiting.length >= 2 * BATCH) yield* await Promise.all(waiting.splice(0, BATCH));
    }
    yield* await Promise.all(waiting);
  } finally {
    policy.stop();
  }
}
