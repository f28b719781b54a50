import type { Principal } from "./principal.ts";

/** Whose work it is. An approval never passes from one owner to another. */
export type Owner = { project: string; agent: string; role: string; task: string; thread: string };

/** The goal is free text that may be erased, so it is compared by its digest. */
export type Contract = {
  workspace: string | null;
  host: string | null;
  tools: string[] | null;
  goalDigest: string | null;
};

/** A path on the agent's machine, with all below it. A SECRET may not be touched, and the others may only be read. */
export type ProtectedPath = { path: string; kind: "SECRET" | "HOOKS" | "FIXED" };

/** What never changes once a session is open. */
export type OpenedSession = Owner & {
  id: string;
  conversation: string;
  principal: Principal;
  contract: Contract;
  contractDigest: string;
  resumes: string | null;
  root: string;
  parent: string | null;
  /** The agents above a sub-agent, outermost first. Unlike their sessions' ids, it survives a resume. */
  delegation: { agent: string; role: string }[];
  /** No part of the contract, so an approval outlives a change of them. */
  protectedPaths?: ProtectedPath[];
};

export type Session = OpenedSession & { index: number; openedAt: string; closedAt: string | null };

export function ownerOf({ project, agent, role, task, thread }: Owner): Owner {
  return { project, agent, role, task, thread };
}
