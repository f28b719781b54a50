import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Gate } from "../gate/gate.ts";
import { findDecisions } from "../gate/records.ts";
import { requireUnlimited } from "../identity/access.ts";
import { readContent } from "../ledger/read.ts";
import { conflict, notFound, SetupError } from "../model/errors.ts";
import type { Json } from "../model/json.ts";
import { badInput, checkId } from "../model/limits.ts";
import type { Credential } from "../model/principal.ts";
import { readInput } from "../policy/example.ts";
import { evaluate } from "../policy/runtime/evaluate.ts";
import { loadPolicy, type Policy } from "../policy/runtime/policy.ts";
import { type Simulated, simulateDecision } from "./leading-up.ts";
import { checkDraft, type PolicyDraft } from "./publish.ts";
import { requireReader, requireRevision } from "./revisions.ts";
import { requireTrial } from "./trials.ts";

export type TryInput = {
  revision?: string | null;
  draft?: PolicyDraft | null;
  decision?: string | null;
  trial?: string | null;
  input?: Json;
};

export type Tried = Simulated & { revision: string; decision: string | null };

/** Tries one input or one past decision on a revision or a draft, and records nothing. */
export async function evaluatePolicy(gate: Gate, credential: Credential, asked: TryInput): Promise<Tried> {
  const { revision, draft, decision, input } = asked;
  requireReader(credential);
  if ((decision == null) === (input == null)) throw badInput("Give either `decision` or `input`.");
  if (draft && revision != null) throw badInput("Give `revision` or `draft`, not both.");
  if (!draft) {
    const { id } = await requireRevision(gate, revision ?? "active");
    return ask(gate, await gate.candidates.revision(gate.db, id), asked);
  }
  requireUnlimited(credential, "EDIT_POLICY");
  const policy = loadPolicy((await checkDraft(gate, draft)).bundle, gate.limits);
  return ask(gate, policy, asked).finally(() => policy.stop());
}

async function ask(gate: Gate, policy: Policy, { decision, trial = null, input }: TryInput): Promise<Tried> {
  const { revision } = policy;
  if (decision == null) {
    try {
      return { ...(await evaluate(policy, readInput(input, "input"))), revision, decision: null, partial: false };
    } catch (error) {
      throw error instanceof SetupError ? badInput(error.message) : error;
    }
  }
  const [entry] = await findDecisions(gate.db, [checkId("decision", decision, gate.limits.identifierLength)]);
  if (!entry) throw notFound("decision", decision);
  const content = await readContent<DecisionContent>(gate.db, entry.index);
  if (!content) throw conflict(`The input of ${decision} has been erased, so it cannot be evaluated.`);
  if (trial !== null) {
    const { revision: tried, next_index } = await requireTrial(gate, trial);
    if (tried !== revision || next_index <= entry.index)
      throw badInput(`${trial} has not tried this revision as far as ${decision}.`);
  }
  return { ...(await simulateDecision(gate, policy, entry, content, trial)), revision, decision };
}
