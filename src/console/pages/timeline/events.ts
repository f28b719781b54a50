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

export const TIMELINE = graphql(`query ($project: String!, $task: String!, $after: String) {
  page: timeline(project: $project, task: $task, first: 200, after: $after) {
    nodes { id: index kind at actor comment accountChangedFrom { id } vote { kind }
      session { id agent closedAt resumes { id } parent { id } ${PRINCIPAL} }
      approval { id requestedIn { id } ${OPERATION_SUMMARY} }
      decision { id outcome observed ${OPERATION_SUMMARY} receipt { approval { id answeredInTerminal } } }
      standingGrant { action targets rememberedBy }
      mark { name }
      invocation { name result binding } }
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

export function lookOf({
  kind,
  session,
  accountChangedFrom,
  decision,
  vote,
  invocation,
  standingGrant,
}: TaskEvent): Look {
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
      return STATES[decision ? observedState(decision) : "UNKNOWN"];
    case "REPLAYED":
      return ["Answered again", "plain", Repeat];
    case "VOTED":
      return vote ? VOTES[vote.kind] : STATES.UNKNOWN;
    case "INVOKED":
      return invocation?.binding === "INVALID_CLAIM" ? STATES.INVALID_CLAIM : RUNS[invocation?.result ?? "UNKNOWN"];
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

export function linkOf({ kind, approval, decision }: TaskEvent): string | undefined {
  if (approval && (kind === "REQUESTED" || kind === "VOTED")) return `/approvals/${approval.id}`;
  return decision ? `/decisions/${decision.id}` : undefined;
}

export function isByPerson({ kind }: TaskEvent): boolean {
  return ["VOTED", "GRANT_ISSUED", "GRANT_REVOKED", "REWORKED", "MARK_CLEARED"].includes(kind);
}

/** Work that the policy allowed by itself, and that went well. */
export function isRoutine({ kind, decision, invocation }: TaskEvent): boolean {
  if (decision?.outcome !== "ALLOW" || decision.observed || decision.receipt?.approval) return false;
  return kind === "DECIDED" || (kind === "INVOKED" && invocation?.result === "SUCCEEDED");
}
