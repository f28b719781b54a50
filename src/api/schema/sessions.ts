import { closeSession, openSession, type SessionContent } from "../../gate/decide/sessions.ts";
import { requirePermission } from "../../identity/access.ts";
import { checkId } from "../../model/limits.ts";
import type { ProtectedPath, Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { builder, describedEnum } from "./builder.ts";
import { AccountInput, PrincipalType } from "./identity.ts";

export async function goalOf(session: Session, { load }: Context): Promise<string | null> {
  if (session.contract.goalDigest === null) return null;
  return (await load.content<SessionContent>(session.index))?.goal ?? null;
}

const ContractType = builder.objectRef<Session>("Contract").implement({
  description: "The setting in which a session executes.",
  fields: (t) => ({
    workspace: t.string({ nullable: true, description: "Its directory.", resolve: (s) => s.contract.workspace }),
    host: t.string({ nullable: true, description: "Where it runs.", resolve: (s) => s.contract.host }),
    tools: t.stringList({ nullable: true, description: "Its tools, sorted.", resolve: (s) => s.contract.tools }),
    goal: t.string({
      nullable: true,
      description: "What it is for. Null when none was given, or once erased.",
      resolve: (session, _, context) => goalOf(session, context),
    }),
    digest: t.exposeString("contractDigest", { description: "Covers the fields above and the session's principal." }),
  }),
});

const ProtectionType = describedEnum<ProtectedPath["kind"]>("Protection", "How a path is protected.", {
  SECRET: "A login or a key. It may not be touched.",
  HOOKS: "Settings that hold the agent's hooks. As FIXED, and git asks before it rewrites a work tree that holds them.",
  FIXED: "It may be read, and not changed.",
});

const ProtectedPathType = builder.objectRef<ProtectedPath>("ProtectedPath").implement({
  description: "A path on the agent's machine that keeps it gated.",
  fields: (t) => ({
    path: t.exposeString("path", { description: "A file, or a directory with all below it." }),
    kind: t.expose("kind", { type: ProtectionType, description: "How it is protected." }),
  }),
});

const ProtectedPathInput = builder.inputType("ProtectedPathInput", {
  description: "A path on the agent's machine that keeps it gated.",
  fields: (t) => ({
    path: t.string({ required: true, description: "A file or a directory, from `/` or `~/`. Links are not followed." }),
    kind: t.field({ type: ProtectionType, required: true, description: "How it is protected." }),
  }),
});

export const SessionType = builder.objectRef<Session>("Session");

SessionType.implement({
  description: "One run of an agent, under one principal and contract. It never changes once opened.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Names the session." }),
    project: t.exposeString("project", { description: "The project that it works in." }),
    agent: t.exposeString("agent", { description: "The agent that runs." }),
    role: t.exposeString("role", { description: "The role that the agent has." }),
    task: t.exposeString("task", { description: "The task that it works on." }),
    thread: t.exposeString("thread", { description: "The line of work within the task." }),
    conversation: t.exposeString("conversation", { description: "The agent host's own transcript id." }),
    principal: t.expose("principal", { type: PrincipalType, description: "Who opened it." }),
    contract: t.field({ type: ContractType, description: "The setting in which it executes.", resolve: (s) => s }),
    protectedPaths: t.field({
      type: [ProtectedPathType],
      description: "What it named as protected. Those of its ancestors hold too.",
      resolve: (session) => session.protectedPaths ?? [],
    }),
    resumes: t.field({
      type: SessionType,
      nullable: true,
      description: "The session that this one continues, if the caller may read it.",
      resolve: (session, _, { load }) => load.session(session.resumes),
    }),
    root: t.field({
      type: SessionType,
      description: "The first session of an unbroken line: same owner and goal at every resume. Itself otherwise.",
      resolve: async (session, _, { load }) =>
        (session.root !== session.id && (await load.session(session.root))) || session,
    }),
    parent: t.field({
      type: SessionType,
      nullable: true,
      description: "For a sub-agent, the session that started it.",
      resolve: (session, _, { load }) => load.session(session.parent),
    }),
    openedAt: t.expose("openedAt", { type: "DateTime", description: "When it was opened." }),
    closedAt: t.expose("closedAt", { type: "DateTime", nullable: true, description: "Null while it is open." }),
  }),
});

const ContractInput = builder.inputType("ContractInput", {
  description: "The setting in which a session executes. An approval holds only under the same contract.",
  fields: (t) => ({
    workspace: t.string({ description: "The absolute path of the directory that it works in." }),
    host: t.string({ description: "Where it runs." }),
    tools: t.stringList({ description: "A set: order and repeats do not matter." }),
    goal: t.string({ description: "What it is for." }),
  }),
});

const OpenSessionInput = builder.inputType("OpenSessionInput", {
  description: "Project, agent, role, task and thread are the owner. An approval never passes to another owner.",
  fields: (t) => ({
    project: t.string({ required: true, description: "The project that it works in." }),
    agent: t.string({ required: true, description: "The agent that runs." }),
    role: t.string({ required: true, description: "The role that the agent has." }),
    task: t.string({ required: true, description: "The task that it works on." }),
    thread: t.string({ required: true, description: "The line of work within the task." }),
    conversation: t.string({
      description: "The agent host's own transcript id, which survives a resume. Defaults to `thread`.",
    }),
    resumes: t.id({ description: "The session that this one continues." }),
    parent: t.id({
      description: "For a sub-agent, the session that starts it, of the same caller and project. A resume keeps it.",
    }),
    account: t.field({ type: AccountInput, description: "The account that executes." }),
    contract: t.field({
      type: ContractInput,
      description:
        "Omitted fields are restored from `resumes`, but only if that session has the same owner and caller.",
    }),
    protectedPaths: t.field({
      type: [ProtectedPathInput],
      description:
        "At most 1,000. They hold for its sub-agents too, and are no part of the contract. If omitted, a resume keeps them.",
    }),
    idempotencyKey: t.string({
      description:
        "The same caller, key and input get the same open session back, even at the same moment. Other input is a CONFLICT.",
    }),
  }),
});

builder.queryFields((t) => ({
  session: t.field({
    type: SessionType,
    nullable: true,
    description: "Null when there is none that the caller may read.",
    args: { id: t.arg.id({ required: true, description: "The session's id." }) },
    resolve: (_, { id }, { gate, credential, load }) => {
      requirePermission(credential, "ACT", "APPROVE", "AUDIT");
      return load.session(checkId("id", id, gate.limits.identifierLength));
    },
  }),
}));

builder.mutationFields((t) => ({
  openSession: t.field({
    type: SessionType,
    description: "Registers a run of an agent. Takes ACT.",
    args: { input: t.arg({ type: OpenSessionInput, required: true, description: "The session to open." }) },
    resolve: (_, { input }, { gate, credential }) => openSession(gate, credential, input),
  }),
  closeSession: t.field({
    type: SessionType,
    description: "Ends one of the caller's own sessions. Its approvals live on, for a session that resumes it.",
    args: { id: t.arg.id({ required: true, description: "The session's id." }) },
    resolve: (_, { id }, { gate, credential }) => closeSession(gate, credential, id),
  }),
}));
