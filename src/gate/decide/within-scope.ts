// A call can name, resume or be compared with a record of another project or caller, and the policy's messages quote
// that record. What is stored stays whole, for those who may read both. Anyone else is given the codes alone.
import { allows, mayRead } from "../../identity/access.ts";
import { type Finding, QUESTIONS, type Reason } from "../../model/decision.ts";
import type { Credential } from "../../model/principal.ts";
import type { BindingInput, SessionFacts } from "../../policy/input.ts";
import type { DecisionContent } from "./decision-entry.ts";
import type { InvocationContent } from "./invocations.ts";

type Placed = Pick<SessionFacts, "project" | "agent" | "role" | "principal">;

/** The content of any entry. Only that of a decision or an invocation has an `input`. */
type AnyContent = { input?: Partial<DecisionContent["input"] & BindingInput> };

const WITHHELD = "The details are in a record that this credential may not read.";

/** What a caller needs in order to go on, for the codes that do not say it themselves. */
const ADVICE: Record<string, string> = {
  SESSION_PRINCIPAL_MISMATCH: "The session is not this principal's. Open one of its own.",
  APPROVAL_REJECTED: "A person rejected this. Do not retry it or work around it.",
  APPROVAL_REQUIRED: "Repeat this call once a person has approved the request.",
  PRINCIPAL_CHANGED: "The principal has changed, and an approval does not pass between them.",
};

function mayReadFacts(credential: Credential, facts: Placed): boolean {
  return mayRead(credential, facts, facts.principal.caller);
}

/** Whether the credential may read every record whose facts the policy was given. */
export function staysWithin(credential: Credential, { input }: AnyContent): boolean {
  const { session, resumed, receipt, ancestors = [], approvals = [], standingGrants = [], freezes = [] } = input ?? {};
  const sessions = [...approvals, ...standingGrants].map((each) => each.session);
  if (freezes.some(({ agent }) => agent !== null && !allows(credential.agents, agent))) return false;
  return [session, resumed, receipt, ...ancestors, ...sessions].every(
    (each) => !each || mayReadFacts(credential, each),
  );
}

/** An entry's content, with nothing in its verdict or its parts that quotes a record past the credential's scope. */
export function withinScope<Content>(credential: Credential, content: Content): Content {
  const { input } = content as AnyContent;
  if (!input || staysWithin(credential, content as AnyContent)) return content;
  const scoped = input.claim
    ? scopedInvocation(credential, content as InvocationContent)
    : scopedDecision(credential, content as DecisionContent);
  return scoped as Content;
}

function scopedInvocation(credential: Credential, content: InvocationContent): InvocationContent {
  const { input, verdict } = content;
  if (!input.session || mayReadFacts(credential, input.session)) return content;
  return { ...content, verdict: { ...verdict, reasons: verdict.reasons.map(withheld) } };
}

function scopedDecision(credential: Credential, content: DecisionContent): DecisionContent {
  const { input, verdict } = content;
  const isPast = (facts: Placed | null | undefined): boolean => !!facts && !mayReadFacts(credential, facts);
  const inOthersSession = isPast(input.session);
  const approvals = (input.approvals ?? []).filter(({ session }) => isPast(session));
  const compared = [input.resumed, ...approvals.map(({ session }) => session)];
  const { attribution, ...comparisons } = verdict.continuity;
  const comparedCodes = compared.some((each) => each?.id === verdict.reference && isPast(each))
    ? Object.values(comparisons).flatMap(({ reasons }) => reasons.map(({ code }) => code))
    : [];

  // The test is never whether a message holds the other record's text, since a caller could put guesses in its own.
  const scoped = (reason: Reason): Reason =>
    inOthersSession || comparedCodes.includes(reason.code) || approvals.some(({ id }) => reason.message.includes(id))
      ? withheld(reason)
      : reason;
  const continuity = { ...verdict.continuity };
  for (const question of QUESTIONS) {
    const finding: Finding = continuity[question];
    continuity[question] = { ...finding, reasons: finding.reasons.map(scoped) };
  }
  const shown = { ...verdict, continuity, reasons: verdict.reasons.map(scoped) };
  // Paths were resolved in that session's workspace.
  return inOthersSession
    ? { ...content, input: { ...input, parts: [] }, verdict: { ...shown, rulings: [] } }
    : { ...content, verdict: shown };
}

function withheld({ code }: Reason): Reason {
  return { code, message: code in ADVICE ? `${ADVICE[code]} ${WITHHELD}` : WITHHELD };
}
