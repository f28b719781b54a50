// Hands a person's words to the agent inside a reason's message, which every client already shows.
import { bearsOn, findEarlierFeedback, findFeedback } from "../gate/approvals/feedback.ts";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Approval } from "../model/approval.ts";
import type { Reason } from "../model/decision.ts";
import { describeFeedback, type Feedback } from "../model/feedback.ts";
import { byKey } from "../store/reads.ts";
import type { Context } from "./context.ts";

const MAX_COMMENTS = 5;

const EARLIER_FEEDBACK = byKey(findEarlierFeedback, ({ id }) => id);

const CARRIERS = ["APPROVAL_REVOKED", "APPROVAL_STALE", "APPROVAL_GRANTED", "APPROVAL_REQUIRED", "APPROVAL_PENDING"];

/** The reasons of an answer that is about this approval. The answer has been committed, so no failure here may lose it. */
export async function withFeedback(content: DecisionContent, approval: Approval, context: Context): Promise<Reason[]> {
  const { reasons } = content.verdict;
  const sentences = await sentencesFor(content, approval, context).catch(() => []);
  const carrier = reasons.find(({ code }) => CARRIERS.includes(code)) ?? reasons[0];
  return reasons.map((reason) =>
    reason === carrier ? { ...reason, message: [reason.message, ...sentences].join(" ") } : reason,
  );
}

async function sentencesFor(content: DecisionContent, approval: Approval, context: Context): Promise<string[]> {
  const lead = content.verdict.outcome === "REQUIRE_APPROVAL" ? "Earlier, a person" : undefined;
  const sentences = (await feedbackFor(content, approval, context)).map(async (feedback) => {
    const comment = await context.load.comment(feedback);
    return comment ? [describeFeedback(feedback, comment, lead)] : [];
  });
  return (await Promise.all(sentences)).flat().slice(-MAX_COMMENTS);
}

async function feedbackFor(content: DecisionContent, approval: Approval, { gate, load }: Context): Promise<Feedback[]> {
  const { input, verdict } = content;
  if (verdict.outcome === "REQUIRE_APPROVAL") {
    const earlier = await gate.reads.rows(EARLIER_FEEDBACK, approval.id);
    return earlier.filter(({ grant }) => !grant || bearsOn(grant, content));
  }
  const isAllowed = verdict.outcome === "ALLOW";
  const voters = input.approvals?.find(({ id }) => id === approval.id)?.voters;
  if (isAllowed && !voters?.some(({ commented }) => commented)) return [];
  const own = await load.rows("feedback", approval.id, findFeedback, ({ id }) => id);
  // The policy quotes a rejection itself.
  return own.filter(({ kind }) => (isAllowed ? kind === "APPROVE" : kind === "REVOKE" || kind === "REWORK"));
}
