import {
  ArrowRightLeft,
  CornerDownRight,
  GitFork,
  LogIn,
  LogOut,
  type LucideIcon,
  Play,
  Repeat,
  Tag,
  Undo2,
} from "lucide-react";
import { OPERATION_SUMMARY, PRINCIPAL } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { observedState, STATES, type Tone } from "../../ui/badge.tsx";

const GRANT = "{ id action targets rememberedBy grantedByName active }";

export const TIMELINE = graphql(`query ($project: String!, $task: String!, $after: String) {
  page: timeline(project: $project, task: $task, first: 200, after: $after) {
    nodes { id: index kind at actorName comment accountChangedFrom { id } vote { kind }
      session { id agent closedAt resumes { id } parent { id } ${PRINCIPAL} }
      approval { id rejectionEndedAt requestedIn { id } ${OPERATION_SUMMARY}
        corrects { request { id } feedback { kind name } changes { field } } }
      decision { id outcome observed operation { action summary { text omitted } digest }
        receipt { answeredInTerminal approval { id answeredInTerminal } standingGrants ${GRANT} } }
      standingGrant ${GRANT}
      mark { name }
      invocation { id name result binding operationDigest } }
    ${PAGE_INFO}
  }
}`);

export type TaskEvent = RowOf<typeof TIMELINE>;

export type Look = readonly [label: string, tone: Tone, icon: LucideIcon];

const VOTES = { APPROVE: STATES.APPROVED, REJECT: STATES.REJECTED, REVOKE: STATES.REVOKED };

const RUNS: Record<"SUCCEEDED" | "FAILED" | "UNKNOWN", Look> = {
  SUCCEEDED: ["Ran", "info", Play],
  FAILED: ["Ran and failed", "bad", STATES.FAILED[2]],
  UNKNOWN: ["Ran, result unknown", "warn", STATES.UNKNOWN[2]],
};

export function lookOf(event: TaskEvent): Look {
  const { kind, session, accountChangedFrom, decision, vote, standingGrant } = event;
  switch (kind) {
    case "SESSION_OPENED":
      if (accountChangedFrom) return ["Account changed", "warn", ArrowRightLeft];
      if (session?.resumes) return ["Resumed", "plain", CornerDownRight];
      return session?.parent ? ["Sub-agent started", "plain", GitFork] : ["Opened", "plain", LogIn];
    case "SESSION_CLOSED":
      return ["Closed", "plain", LogOut];
    case "REQUESTED":
      return ["Asked a person", "warn", STATES.PENDING[2]];
    case "DECIDED":
      if (decision?.receipt?.approval?.answeredInTerminal)
        return ["Answered in the terminal", "info", STATES.CONSUMED[2]];
      if (decision?.receipt?.approval) return ["Used an approval", "good", STATES.CONSUMED[2]];
      if (decision?.receipt?.answeredInTerminal) return ["Used an answer in the terminal", "info", Repeat];
      if (decision?.receipt?.standingGrants.length) return ["Used a standing grant", "good", Repeat];
      return STATES[decision ? observedState(decision) : "UNKNOWN"];
    case "REPLAYED":
      return ["Answered again", "plain", Repeat];
    case "VOTED":
      return vote ? VOTES[vote.kind] : STATES.UNKNOWN;
    case "INVOKED":
      return lookOfRun(event);
    case "GRANT_ISSUED":
      if (standingGrant?.rememberedBy === "TERMINAL") return ["Remembered from the terminal", "info", Repeat];
      if (standingGrant?.rememberedBy) return ["Always", "good", Repeat];
      return ["Standing grant", "good", Repeat];
    case "GRANT_REVOKED":
      return ["Standing grant revoked", "bad", STATES.REVOKED[2]];
    case "MARKED":
      return ["Marked", "warn", Tag];
    case "MARK_CLEARED":
      return ["Mark cleared", "plain", Tag];
    case "REWORKED":
      return ["Task sent back", "bad", Undo2];
  }
}

function lookOfRun(event: TaskEvent): Look {
  const { invocation, decision } = event;
  if (invocation?.binding === "INVALID_CLAIM") return STATES.INVALID_CLAIM;
  if (ranSomethingElse(event)) return ["Ran something else", "bad", STATES.INVALID_CLAIM[2]];
  if (invocation?.binding === "VERIFIED" && !decision) return ["Ran with no receipt", "warn", STATES.INVALID_CLAIM[2]];
  return RUNS[invocation?.result ?? "UNKNOWN"];
}

export function ranSomethingElse({ invocation, decision }: TaskEvent): boolean {
  return Boolean(decision && invocation?.operationDigest && invocation.operationDigest !== decision.operation.digest);
}

export function linkOf(event: TaskEvent): string | undefined {
  const { kind, approval, decision, invocation } = event;
  if (invocation && (!decision || ranSomethingElse(event))) return `/invocations/${invocation.id}`;
  if (approval && (kind === "REQUESTED" || kind === "VOTED")) return `/approvals/${approval.id}`;
  return decision ? `/decisions/${decision.id}` : undefined;
}

export function isByPerson({ kind }: TaskEvent): boolean {
  return ["VOTED", "GRANT_ISSUED", "GRANT_REVOKED", "REWORKED", "MARK_CLEARED"].includes(kind);
}

/** Work that the policy allowed by itself, and that went well. */
export function isRoutine(event: TaskEvent): boolean {
  const { kind, decision, invocation } = event;
  if (decision?.receipt?.standingGrants.length || ranSomethingElse(event)) return false;
  if (decision?.outcome !== "ALLOW" || decision.observed || decision.receipt?.approval) return false;
  return kind === "DECIDED" || (kind === "INVOKED" && invocation?.result === "SUCCEEDED");
}
