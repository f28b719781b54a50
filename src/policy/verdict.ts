// What a policy must answer. Anything else is a POLICY_ERROR.
import { z } from "zod";
import { BINDINGS, CONTINUITY_STATUSES, OUTCOMES } from "../model/decision.ts";
import { namedAccountSchema } from "./input.ts";

const TEN_YEARS = 10 * 365 * 24 * 60 * 60;

export const secondsSchema = z.int().min(1).max(TEN_YEARS);

/** A name that the ledger keeps. */
const name = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,1024}$/u);
const count = z.int().min(1).max(1_000_000);
const reasons = z.array(z.object({ code: z.string().regex(/^[A-Z][A-Z0-9_]{0,127}$/), message: z.string() }));
const finding = z.object({ status: z.enum(CONTINUITY_STATUSES), reasons });

export const termsSchema = z.object({
  groups: z.array(z.array(name)),
  approvers: count,
  comment: z.boolean(),
  selfApproval: z.boolean(),
  ownPerson: z.boolean().optional(),
  waitSeconds: secondsSchema,
  validSeconds: secondsSchema,
  maxUses: count,
  otherAccounts: z.boolean(),
  standingSeconds: z.int().min(0).max(TEN_YEARS),
});

/** What "always" would remember, and whether a host's word may answer the request. */
const shortcuts = {
  remembers: z.array(z.object({ action: name, pattern: z.string() })).optional(),
  terminal: z.boolean().optional(),
};

/** What the gate must do for the outcome to be true. */
const step = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("allow") }),
  z.object({ kind: z.literal("spend"), approval: name, ...shortcuts }),
  z.object({ kind: z.literal("replay"), approval: name }),
  z.object({ kind: z.literal("stand"), grants: z.array(name).min(1) }),
  z.object({ kind: z.literal("observe"), outcome: z.enum(OUTCOMES).exclude(["ALLOW"]) }),
  z.object({ kind: z.literal("await"), approval: name, ...shortcuts }),
  z.object({ kind: z.literal("request"), replaces: name.nullable(), terms: termsSchema, ...shortcuts }),
  z.object({ kind: z.literal("refuse"), approval: name.nullable() }),
]);

export type Step = z.infer<typeof step>;

const OUTCOME_OF_STEP: Record<Step["kind"], string> = {
  allow: "ALLOW",
  spend: "ALLOW",
  replay: "ALLOW",
  stand: "ALLOW",
  observe: "ALLOW",
  await: "REQUIRE_APPROVAL",
  request: "REQUIRE_APPROVAL",
  refuse: "DENY",
};

const amount = z.number().min(0).nullable();

const budget = z.object({
  name,
  scope: z.enum(["task", "principal", "project", "value"]),
  limit: z.number(),
  used: z.number(),
  amount,
  left: z.number(),
});

export const authorizeVerdictSchema = z
  .object({
    outcome: z.enum(OUTCOMES),
    reasons: reasons.min(1),
    continuity: z.object({ conversation: finding, authority: finding, principal: finding, attribution: finding }),
    reference: name.nullable(),
    step,
    rulings: z.array(
      z.object({ effect: z.enum(["allow", "ask", "deny"]), rule: name, part: z.int(), message: z.string() }),
    ),
    /** The window, in seconds, of each counter that this call falls under. */
    counters: z.record(name, secondsSchema),
    /** What this call adds to a counter's total, and under which value. Null is one that cannot be read. */
    measures: z.record(name, z.object({ amount, value: z.string().nullable() }).partial()).optional(),
    budgets: z.array(budget).optional(),
    /** The marks that this call sets if it is allowed. */
    marks: z.array(name).optional(),
  })
  .refine((verdict) => OUTCOME_OF_STEP[verdict.step.kind] === verdict.outcome, "the step contradicts the outcome");

export const voteVerdictSchema = z.object({
  accepted: z.boolean(),
  refusals: z.array(z.string()),
  terms: termsSchema,
  /** Null while more approvers are needed. */
  grant: z.object({ validSeconds: secondsSchema, uses: count, accounts: z.array(namedAccountSchema) }).nullable(),
});

export const bindingVerdictSchema = z.object({ binding: z.enum(BINDINGS), reasons, linksReceipt: z.boolean() });

export type AuthorizeVerdict = z.infer<typeof authorizeVerdictSchema>;
export type Counting = Pick<AuthorizeVerdict, "counters" | "measures">;
export type Budget = z.infer<typeof budget>;
export type VoteVerdict = z.infer<typeof voteVerdictSchema>;
export type BindingVerdict = z.infer<typeof bindingVerdictSchema>;
