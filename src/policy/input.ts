// What a policy is given. The JSON Schemas in policies/schemas are printed from these. Times are in milliseconds.
import { z } from "zod";
import { INVOCATION_RESULTS } from "../model/decision.ts";
import { ASSURANCES } from "../model/principal.ts";
import { partSchema } from "../shell/part-schema.ts";
import { clockSchema } from "./schedule.ts";

const text = z.string();
const maybeText = z.string().nullable();
const time = z.number().describe("Milliseconds since 1970.");

export const namedAccountSchema = z.object({ provider: text, id: text, organization: maybeText });

const person = text.exactOptional().describe("The person behind the caller, in lower case. Left out when it has none.");

const principal = z.object({
  caller: text,
  person,
  account: namedAccountSchema.extend({ assurance: z.enum(ASSURANCES), issuer: maybeText }).nullable(),
});

const owner = { project: text, agent: text, role: text, task: text, thread: text };

const session = z.object({
  id: text,
  ...owner,
  conversation: text,
  principal,
  contract: z.object({ workspace: maybeText, host: maybeText, tools: z.array(text).nullable(), goalDigest: maybeText }),
  delegation: z.array(z.object({ agent: text, role: text })).describe("The agents above a sub-agent, outermost first."),
  closed: z.boolean(),
});

const digests = z.object({
  operation: text,
  fingerprint: text.describe("Of action and params."),
  targets: text,
  snapshot: text,
});

const voter = z.object({ caller: text, person, groups: z.array(text), commented: z.boolean() });

const vote = voter.extend({
  offer: z.object({ validSeconds: z.number().nullable(), uses: z.number(), accounts: z.array(namedAccountSchema) }),
});

const approval = z.object({
  id: text,
  status: z.enum(["PENDING", "APPROVED", "REJECTED", "CONSUMED", "REVOKED", "STALE"]).describe("Expiry aside."),
  expiresAt: time,
  grantedAt: time.nullable(),
  session: session.describe("The session that asked."),
  action: text,
  digests,
  voters: z.array(voter).describe("Those who approved."),
  usesSpent: z.number(),
  accounts: z.array(namedAccountSchema).describe("Other accounts that the grant names."),
  comment: maybeText.describe("A rejection's comment."),
  result: z.enum(INVOCATION_RESULTS).nullable().describe("What was recorded of its latest use."),
});

const standingGrant = z.object({
  id: text,
  session,
  action: text,
  targets: z.array(text).describe("Patterns."),
  grantor: voter,
  grantedAt: time,
  expiresAt: time,
});

const remembered = z.object({
  id: text,
  action: text,
  pattern: text,
  grantor: voter,
  terminal: z.boolean().describe("It rests on a host's word, and the grantor is that host's caller."),
});

const freeze = z.object({
  id: text,
  project: maybeText,
  agent: maybeText,
  caller: maybeText,
  person: text.exactOptional().describe("Only freezes of the caller's own person are given."),
  account: z.object({ provider: text, id: text }).nullable(),
});

const counts = z.object({
  allowed: z.number(),
  denied: z.number(),
  asked: z.number(),
  total: text.optional().describe("For a budget, the sum of what was allowed. It is in decimals, for `to_number`."),
});

const mark = z.object({ id: text, decision: text.describe("The one that set it."), at: time });

const retry = z.object({ approval: text, operation: text, at: time, reworked: z.boolean(), invoked: z.boolean() });

/** Read under the ledger's lock, and only for a call whose first evaluation shows that it needs them. */
const state = z.object({
  approvals: z.array(approval).describe("Those that may bear on this call, newest first."),
  standingGrants: z.array(standingGrant),
  remembered: z.array(remembered).optional().describe("The project's grants that may take in this call's kinds."),
  retry: retry.nullable().describe("The spend that this call's idempotency key pins."),
  history: z
    .record(text, z.object({ task: counts, principal: counts, project: counts.optional(), value: counts.optional() }))
    .describe("By the name of a counter."),
});

export const authorizeInputSchema = z.object({
  now: time,
  clocks: z.record(text, clockSchema).optional().describe("`now` in each `timeZone` that the settings name."),
  server: z.object({
    ports: z.array(z.int()).optional().describe("Those at which the gate is reached."),
    protectedPaths: z.array(text),
    hookFiles: z
      .array(text)
      .optional()
      .describe("For a call that runs git, the files in the workspace that hold the agent's hooks."),
  }),
  principal: principal.describe("As proved on this call."),
  sessionId: text,
  session: session.nullable().describe("Null unless the id names a session in the caller's projects."),
  resumed: session.nullable(),
  ancestors: z.array(session).describe("A sub-agent's parent, then that one's parent, and so on."),
  operation: z.object({ action: text, targets: z.array(text), params: z.unknown(), snapshot: z.unknown() }),
  digests,
  parts: z.array(partSchema),
  ancestorParts: z
    .record(text, z.array(partSchema))
    .optional()
    .describe("By session id, the parts as read in the workspace of each ancestor that has another."),
  approvalId: maybeText,
  answeredInTerminal: z.boolean().optional().describe("The host says that its person agreed to the named request."),
  freezes: z.array(freeze),
  marks: z.record(text, mark).optional().describe("By name, those that the work carries. Absent if it has none."),
  ...state.partial().shape,
});

export const voteInputSchema = z.object({
  // What the request was judged on. A vote for a standing grant has only `clocks`.
  ...authorizeInputSchema.omit({ approvals: true, standingGrants: true, retry: true }).partial().shape,
  now: time,
  session: session.describe("The session that asked, or that a standing grant is for."),
  parts: z.array(partSchema),
  asking: z.array(z.number()).optional().describe("The indexes of the parts that need the approval. Left out, all do."),
  vote,
  earlier: z.array(vote).describe("The other approvers' votes."),
  standingSeconds: z.number().nullable().describe("Set when the vote is for a standing grant."),
});

export const bindingInputSchema = z.object({
  now: time,
  principal,
  claim: z.object({
    project: text,
    agent: text,
    task: maybeText,
    thread: maybeText,
    sessionId: maybeText,
    sessionlessReason: maybeText,
    receiptId: maybeText,
  }),
  session: session.nullable(),
  receipt: z
    .object({ ...owner, principal })
    .nullable()
    .describe("To whom the claimed receipt was issued."),
});

export type SessionFacts = z.infer<typeof session>;
export type ApprovalFacts = z.infer<typeof approval>;
export type RememberedFacts = z.infer<typeof remembered>;
export type Counts = z.infer<typeof counts>;
export type RetryFacts = z.infer<typeof retry>;
export type StateFacts = z.infer<typeof state>;
export type AuthorizeInput = z.infer<typeof authorizeInputSchema>;
export type VoteInput = z.infer<typeof voteInputSchema>;
export type BindingInput = z.infer<typeof bindingInputSchema>;
