import type { VoteKind } from "./approval.ts";

export type FeedbackKind = VoteKind | "REWORK";

const VERBS: Record<FeedbackKind, string> = {
  APPROVE: "approved",
  REJECT: "rejected",
  REVOKE: "revoked",
  REWORK: "sent back",
};

/** A person's answer to a request, a standing grant or a task. Their words are the content of its entry. */
export type Feedback = {
  index: number;
  at: string;
  kind: FeedbackKind;
  /** What it is about, as a sentence would name it. */
  subject: string;
};

/** For the agent. `lead` starts the sentence. */
export function describeFeedback({ kind, subject }: Feedback, comment: string, lead = "A person"): string {
  return `${lead} ${VERBS[kind]} ${subject}, saying "${comment}".`;
}

/** For whoever is shown the request that corrects the one which this was said of. */
export function describeRefusal(kind: FeedbackKind): string {
  return `${VERBS[kind]} ${kind === "REWORK" ? "the task" : "it"}`;
}
