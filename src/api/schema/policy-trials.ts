import type { Decision } from "../../gate/decide/authorize.ts";
import { requireUnlimited } from "../../identity/access.ts";
import type { Cause, Direction, TrialKind } from "../../model/policy.ts";
import { requireReader, requireRevision } from "../../policy-admin/revisions.ts";
import {
  type Group,
  groupsOf,
  listDifferences,
  listTrials,
  MAX_GROUPS,
  type Totals,
  type TrialDifference,
  totalsOf,
} from "../../policy-admin/trial-results.ts";
import {
  advanceTrial,
  findTrial,
  isFinished,
  remainingOf,
  requireTrial,
  startTrial,
  stopTrial,
  type Trial,
} from "../../policy-admin/trials.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType, loadDecision } from "./decisions.ts";
import { EDITORS, PolicyRevisionType, READERS, REVISION_NAME } from "./policy-revisions.ts";
import { OutcomeType } from "./verdicts.ts";

const KindType = describedEnum<TrialKind>("PolicyTrialKind", "Which decisions a trial examines.", {
  BACKTEST: "Those made before it started. It goes on as `advancePolicyTrial` is called.",
  SHADOW: "Those made from its start until it is stopped. The servers keep it going.",
});

const DirectionType = describedEnum<Direction>("PolicyDirection", "Which way an answer would change.", {
  LOOSER: "The candidate permits more, by its outcome or by any term of approval.",
  STRICTER: "The candidate permits less.",
});

const CauseType = describedEnum<Cause>("PolicyChangeCause", "Why an answer would change.", {
  POLICY: "The candidate gives the new answer even on the parts that were stored.",
  READER: "Today's shell reader finds other parts, and on those even the revision that decided gives the new answer.",
  BOTH: "It takes the candidate and today's reader together, or either would do.",
});

const DifferenceType = builder.objectRef<TrialDifference>("PolicyDifference").implement({
  description: "A decision that the candidate would have answered otherwise.",
  fields: (t) => ({
    decision: t.field({
      type: DecisionType,
      description: "The decision as it was made.",
      resolve: ({ decision }, _, context) => loadDecision(decision, context) as Promise<Decision>,
    }),
    direction: t.expose("direction", { type: DirectionType, description: "Which way." }),
    cause: t.expose("cause", { type: CauseType, description: "The policy, the shell reader or both." }),
    before: t.expose("before", { type: OutcomeType, description: "The real outcome." }),
    after: t.expose("after", { type: OutcomeType, description: "The candidate's. The same if only terms differ." }),
    rules: t.exposeStringList("rules", {
      description: "The rules that make the difference, or else the reason codes.",
    }),
    actions: t.exposeStringList("actions", { description: "The actions of the parts that they are about." }),
    codes: t.exposeStringList("codes", { description: "The candidate's reason codes." }),
    terms: t.exposeStringList("terms", { description: "Where both ask for an approval, the terms that differ." }),
    redacted: t.exposeBoolean("redacted", {
      description: "The candidate saw a marker in place of a secret, so this is uncertain.",
    }),
    assumed: t.exposeBoolean("assumed", {
      description: "The gate never looked for an approval of this call, so the candidate was told that there was none.",
    }),
  }),
});

const GroupType = builder.objectRef<Group>("PolicyChangeGroup").implement({
  description: "The differences that are alike in one respect.",
  fields: (t) => ({
    direction: t.expose("direction", { type: DirectionType, description: "Which way." }),
    before: t.expose("before", { type: OutcomeType, description: "The real outcome." }),
    after: t.expose("after", { type: OutcomeType, description: "The candidate's." }),
    name: t.exposeString("name", { nullable: true, description: "The rule or the action. Null in `byOutcome`." }),
    count: t.exposeInt("count", { description: "How many decisions." }),
    example: t.field({
      type: DecisionType,
      description: "The newest of them.",
      resolve: ({ example }, _, context) => loadDecision(example, context) as Promise<Decision>,
    }),
  }),
});

const TotalsType = builder.objectRef<Totals>("PolicyChangeTotals").implement({
  description: "How many answers would change.",
  fields: (t) => ({
    looser: t.exposeInt("looser", { description: "Among decisions whose input is whole." }),
    stricter: t.exposeInt("stricter", { description: "Among decisions whose input is whole." }),
    assumed: t.exposeInt("assumed", { description: "Of those two, how many assume that no approval existed." }),
    reader: t.exposeInt("reader", { description: "Of `looser` and `stricter`, how many have the cause READER." }),
    redactedLooser: t.exposeInt("redactedLooser", { description: "Among decisions from which a secret was removed." }),
    redactedStricter: t.exposeInt("redactedStricter", {
      description: "Among decisions from which a secret was removed.",
    }),
  }),
});

const DifferenceConnection = connectionOf(DifferenceType);

const GROUPED = `Looser first, then the largest, at most ${MAX_GROUPS}. Redacted decisions are left out.`;

const TrialType = builder.objectRef<Trial>("PolicyTrial").implement({
  description: "A candidate's answers to real decisions, compared with the real ones. Kept for 30 days after it ends.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the trial." }),
    kind: t.expose("kind", { type: KindType, description: "A backtest or a shadow." }),
    revision: t.field({
      type: PolicyRevisionType,
      description: "The candidate.",
      resolve: ({ revision }, _, { gate }) => requireRevision(gate, revision),
    }),
    filter: t.expose("filter", { type: "JSON", description: "The filter that it was started with." }),
    startedAt: t.expose("at", { type: "DateTime", description: "When." }),
    startedBy: t.exposeString("actor", { description: "By whom." }),
    startedByName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: ({ actor, person }) => person ?? actor,
    }),
    following: t.boolean({
      description: "True for a shadow that has not been stopped.",
      resolve: ({ end_index }) => end_index === null,
    }),
    finished: t.boolean({ description: "True once it will examine nothing more.", resolve: isFinished }),
    stopped: t.boolean({
      description: "True for a backtest that was stopped before it had examined its `total`.",
      resolve: (trial) => isFinished(trial) && trial.examined < (trial.total ?? 0),
    }),
    total: t.exposeInt("total", { nullable: true, description: "How many decisions a backtest set out to examine." }),
    examined: t.exposeInt("examined", { description: "How many so far, the redacted and the erased included." }),
    remaining: t.int({
      description: "How many are waiting.",
      resolve: (trial, _, { gate }) => remainingOf(gate, trial),
    }),
    redacted: t.exposeInt("redacted", { description: "How many were evaluated with a marker in place of a secret." }),
    erased: t.exposeInt("erased", { description: "How many could not be evaluated, because their input is erased." }),
    failed: t.exposeInt("failed", { description: "How many the candidate answered with POLICY_ERROR." }),
    simulated: t.exposeInt("simulated", {
      description: "How many fell under a counter that was new or had a new window.",
    }),
    changes: t.field({
      type: TotalsType,
      description: "How many would change.",
      resolve: (trial, _, { gate }) => totalsOf(gate, trial),
    }),
    byOutcome: t.field({
      type: [GroupType],
      description: GROUPED,
      resolve: (trial, _, { gate }) => groupsOf(gate, trial, null),
    }),
    byRule: t.field({
      type: [GroupType],
      description: GROUPED,
      resolve: (trial, _, { gate }) => groupsOf(gate, trial, "rules"),
    }),
    byAction: t.field({
      type: [GroupType],
      description: GROUPED,
      resolve: (trial, _, { gate }) => groupsOf(gate, trial, "actions"),
    }),
    differences: t.field({
      type: DifferenceConnection,
      description: "Every decision that would change, newest first.",
      args: {
        direction: t.arg({ type: DirectionType, description: "Only those that change this way." }),
        rule: t.arg.string({ description: "Only those with this among their `rules`." }),
        action: t.arg.string({ description: "Only those with this among their `actions`." }),
        redacted: t.arg.boolean({ description: "Only those from which a secret was, or was not, removed." }),
        ...pageArgs(t.arg),
      },
      resolve: (trial, args, { gate }) => listDifferences(gate, trial, args),
    }),
  }),
});

const FilterInput = builder.inputType("PolicyTrialFilter", {
  description: "Which decisions to examine. Every field that is given must match.",
  fields: (t) => ({
    project: t.string({ description: "The session's project." }),
    agent: t.string({ description: "Its agent." }),
    task: t.string({ description: "Its task." }),
    action: t.string({ description: "The action of the operation, or of any of its parts." }),
    outcome: t.field({ type: OutcomeType, description: "The real outcome." }),
    decidedBy: t.string({ description: `The revision that decided. ${REVISION_NAME}` }),
    since: t.field({ type: "DateTime", description: "Made at this time or later." }),
    until: t.field({ type: "DateTime", description: "Made before this time." }),
  }),
});

const TrialConnection = connectionOf(TrialType);

const ID = { required: true, description: "The trial's id." } as const;

builder.queryFields((t) => ({
  policyTrial: t.field({
    type: TrialType,
    nullable: true,
    description: `Null when there is none. ${READERS}`,
    args: { id: t.arg.id(ID) },
    resolve: (_, { id }, { gate, credential }) => {
      requireReader(credential);
      return findTrial(gate, id);
    },
  }),
  policyTrials: t.field({
    type: TrialConnection,
    description: `Backtests and shadows, newest first. ${READERS}`,
    args: {
      kind: t.arg({ type: KindType, description: "Only those of this kind." }),
      revision: t.arg.string({ description: `Only those of this candidate. ${REVISION_NAME}` }),
      following: t.arg.boolean({ description: "Only the shadows that have not been stopped, or only the rest." }),
      ...pageArgs(t.arg),
    },
    resolve: (_, args, { gate, credential }) => listTrials(gate, credential, args),
  }),
}));

builder.mutationFields((t) => ({
  startPolicyTrial: t.field({
    type: TrialType,
    description: `Starts a backtest or a shadow. Neither affects any answer, so neither is in the ledger. ${EDITORS}`,
    args: {
      kind: t.arg({ type: KindType, required: true, description: "Which." }),
      revision: t.arg.string({ required: true, description: `The candidate. ${REVISION_NAME}` }),
      filter: t.arg({ type: FilterInput, description: "Which decisions. All of them by default." }),
    },
    resolve: (_, { kind, revision, filter }, { gate, credential }) =>
      startTrial(gate, credential, kind, revision, filter),
  }),
  advancePolicyTrial: t.field({
    type: TrialType,
    description: `Does about a second's work at most. Repeat it, on any server, until \`remaining\` is 0. ${EDITORS}`,
    args: { id: t.arg.id(ID) },
    resolve: async (_, { id }, { gate, credential }) => {
      requireUnlimited(credential, "EDIT_POLICY");
      return advanceTrial(gate, await requireTrial(gate, id), credential);
    },
  }),
  stopPolicyTrial: t.field({
    type: TrialType,
    description: `A shadow takes no later decisions, and a backtest ends where it is. Results stay. ${EDITORS}`,
    args: { id: t.arg.id(ID) },
    resolve: (_, { id }, { gate, credential }) => stopTrial(gate, credential, id),
  }),
}));
