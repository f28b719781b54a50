import type { Owner } from "./session.ts";

/** That a conversation has made a call which the policy marks, or goes on from one that has. */
export type SetMark = Owner & {
  id: string;
  name: string;
  /** The allowed call. A fork's mark names the same one as the original's. */
  decision: string;
  sessionId: string;
  caller: string;
  conversation: string;
  /** The conversation of the outermost agent, through which a sub-agent's mark reaches all of its kin. */
  outermost: string;
};

export type Mark = SetMark & {
  index: number;
  setAt: string;
  cleared: { index: number; at: string; by: string } | null;
};
