import type { z } from "zod";
import { digestOf, digestOfBytes } from "../model/digest.ts";
import { ENTRY_POINTS, type EntryPoint } from "./entry-points.ts";
import type { AuthorizeInput, BindingInput, VoteInput } from "./input.ts";
import { PolicyError, type PolicyLimits, Runner } from "./runner.ts";
import type { Settings } from "./settings.ts";
import {
  type AuthorizeVerdict,
  authorizeVerdictSchema,
  type BindingVerdict,
  bindingVerdictSchema,
  type VoteVerdict,
  voteVerdictSchema,
} from "./verdict.ts";

/** A compiled module and the settings that it runs with. */
export type Bundle = { module: Uint8Array; settings: Settings };

/** One revision, ready to ask. `authorize` and `binding` answer a failure with POLICY_ERROR; `vote` rejects. */
export type Policy = {
  revision: string;
  authorize(input: AuthorizeInput): Promise<AuthorizeVerdict>;
  vote(input: VoteInput): Promise<VoteVerdict>;
  binding(input: BindingInput): Promise<BindingVerdict>;
  stop(): void;
};

export function revisionOf({ module, settings }: Bundle): string {
  return digestOf({ module: digestOfBytes(module), settings });
}

export function loadPolicy(bundle: Bundle, limits: PolicyLimits): Policy {
  const module = new WebAssembly.Module(bundle.module as Uint8Array<ArrayBuffer>);
  const runner = new Runner(module, { settings: bundle.settings }, limits);

  async function ask<Verdict>(entryPoint: EntryPoint, input: object, schema: z.ZodType<Verdict>): Promise<Verdict> {
    const verdict = schema.safeParse(
      JSON.parse(await runner.evaluate(ENTRY_POINTS[entryPoint], JSON.stringify(input))),
    );
    if (verdict.success) return verdict.data;
    const [issue] = verdict.error.issues;
    throw new PolicyError(`its answer has the wrong shape (${issue?.path.join(".")}: ${issue?.message})`);
  }

  return {
    revision: revisionOf(bundle),
    authorize: (input) => ask("authorize", input, authorizeVerdictSchema).catch(failedVerdict),
    vote: (input) => ask("vote", input, voteVerdictSchema),
    binding: (input) =>
      ask("binding", input, bindingVerdictSchema).catch((error: Error) => ({
        binding: "INVALID_CLAIM",
        reasons: failedVerdict(error).reasons,
        linksReceipt: false,
      })),
    stop: () => runner.stop(),
  };
}

export function failedVerdict(error: Error): AuthorizeVerdict {
  const unjudged = { status: "NOT_APPLICABLE" as const, reasons: [] };
  const message = `The policy could not judge this: ${error.message}. Tell whoever edits the policy.`;
  return {
    outcome: "DENY",
    reasons: [{ code: "POLICY_ERROR", message }],
    continuity: { conversation: unjudged, authority: unjudged, principal: unjudged, attribution: unjudged },
    reference: null,
    step: { kind: "refuse", approval: null },
    rulings: [],
    counters: {},
  };
}
