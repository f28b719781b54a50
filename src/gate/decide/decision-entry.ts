// What the ledger keeps of a decision: the entry, and beside it the content with its secrets replaced.

import { measuresOf } from "../../ledger/tallies.ts";
import type { DecisionRecord, Finding, Reason } from "../../model/decision.ts";
import { newId } from "../../model/ids.ts";
import type { Operation } from "../../model/operation.ts";
import { ownerOf } from "../../model/session.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import type { AuthorizeVerdict, Step } from "../../policy/verdict.ts";
import { READER_VERSION } from "../../shell/version.ts";
import type { Call, Facts } from "./facts.ts";

/** Enough to evaluate the decision again. Where `redacted` is set, the policy saw more than is kept here. */
export type DecisionContent = {
  input: AuthorizeInput & { operation: Operation };
  verdict: AuthorizeVerdict;
  justification: string | null;
  redacted: boolean;
};

const STRICTEST_FIRST = ["deny", "ask", "allow"] as const;

export function decisionRecord(
  { principal, operation, digests }: Call,
  { session, input }: Facts,
  verdict: AuthorizeVerdict,
  policy: string,
  requestId: string | null,
): DecisionRecord {
  const { outcome, step, continuity, rulings } = verdict;
  const isOwn =
    session?.principal.caller === principal.caller &&
    !continuity.attribution.reasons.some(({ code }) => code === "SESSION_PRINCIPAL_MISMATCH");
  const strictest = STRICTEST_FIRST.find((effect) => rulings.some((ruling) => ruling.effect === effect));
  const countedTask = input.ancestors.at(-1)?.task;
  return {
    id: newId("dec"),
    owner: session && ownerOf(session),
    session: isOwn ? session.id : null,
    principal,
    contract: isOwn ? session.contractDigest : null,
    action: operation.action,
    actions: distinct(input.parts.map(({ action }) => action)),
    operation: digests.operation,
    outcome,
    ...(step.kind === "observe" && { observed: step.outcome }),
    codes: distinct(verdict.reasons.map(({ code }) => code)),
    rules: distinct(rulings.filter(({ effect }) => effect === strictest).map(({ rule }) => rule)),
    continuity: {
      conversation: continuity.conversation.status,
      authority: continuity.authority.status,
      principal: continuity.principal.status,
      attribution: continuity.attribution.status,
    },
    reference: verdict.reference,
    approval: "approval" in step ? step.approval : requestId,
    standingGrants: step.kind === "stand" ? step.grants : [],
    ...(restsOnTerminal(input, step) && { terminal: true }),
    ...(outcome === "ALLOW" && input.parts.some(({ nature }) => nature === "outward") && { outward: true }),
    counters: isOwn ? Object.keys(verdict.counters) : [],
    ...(isOwn && verdict.measures && { measures: measuresOf(verdict.measures) }),
    ...(countedTask !== undefined && countedTask !== session?.task && { countedTask }),
    policy,
    reader: READER_VERSION,
  };
}

function restsOnTerminal({ remembered = [] }: AuthorizeInput, step: Step): boolean {
  if (step.kind === "stand") return remembered.some(({ id, terminal }) => terminal && step.grants.includes(id));
  return step.kind === "spend" && step.terminal === true;
}

export function decisionContent(call: Call, input: AuthorizeInput, verdict: AuthorizeVerdict): DecisionContent {
  const { operation, justification, redaction } = call.kept;
  if (!redaction) return { input: { ...input, operation }, verdict, justification, redacted: false };
  const { read, secrets } = redaction;
  return { input: { ...input, operation, ...read }, verdict: scrub(verdict, secrets), justification, redacted: true };
}

const MAX_SCRUB_SEARCHES = 100_000;

/** A policy's messages may quote what it saw. Where there is too much to search, the messages go whole. */
function scrub(verdict: AuthorizeVerdict, secrets: string[]): AuthorizeVerdict {
  const longestFirst = distinct(secrets).sort((a, b) => b.length - a.length);
  const isTooMuch = longestFirst.length * (verdict.rulings.length + verdict.reasons.length) > MAX_SCRUB_SEARCHES;
  const clean = <Item extends Pick<Reason, "message">>(item: Item): Item => ({
    ...item,
    message: isTooMuch
      ? "[REDACTED]"
      : longestFirst.reduce((text, secret) => text.replaceAll(secret, "[REDACTED]"), item.message),
  });
  const finding = ({ status, reasons }: Finding): Finding => ({ status, reasons: reasons.map(clean) });
  const { conversation, authority, principal, attribution } = verdict.continuity;
  // A pattern stays in the ledger for good, so nothing is remembered of a call that holds a secret.
  const step = "remembers" in verdict.step ? { ...verdict.step, remembers: [] } : verdict.step;
  // A counter's value is in lower case, where a secret might not be found.
  const measures = Object.entries(verdict.measures ?? {}).map(([name, { amount }]) => [name, { amount }]);
  return {
    ...verdict,
    ...(verdict.measures && { measures: Object.fromEntries(measures) }),
    step,
    reasons: verdict.reasons.map(clean),
    rulings: verdict.rulings.map(clean),
    continuity: {
      conversation: finding(conversation),
      authority: finding(authority),
      principal: finding(principal),
      attribution: finding(attribution),
    },
  };
}

function distinct(values: string[]): string[] {
  return [...new Set(values)];
}
