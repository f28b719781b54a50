import type { z } from "zod";
import { digestOf, digestOfBytes } from "../../model/digest.ts";
import type { AuthorizeInput, BindingInput, VoteInput } from "../input.ts";
import { type ClockReader, clockReader } from "../schedule.ts";
import type { Settings } from "../settings.ts";
import {
  type AuthorizeVerdict,
  authorizeVerdictSchema,
  type BindingVerdict,
  bindingVerdictSchema,
  type VoteVerdict,
  voteVerdictSchema,
} from "../verdict.ts";
import { ENTRY_POINTS, type EntryPoint } from "./entry-points.ts";
import { PolicyError, type PolicyLimits, Runner } from "./runner.ts";
import { COSTLY, weightOf } from "./weight.ts";

/** A compiled module and the settings that it runs with. */
export type Bundle = { module: Uint8Array; settings: Settings };

/** One revision, ready to ask. `authorize` and `binding` answer a failure with POLICY_ERROR; `vote` rejects. */
export type Policy = {
  revision: string;
  /** The digest of its compiled rules. */
  module: string;
  clocksAt: ClockReader;
  /** The settings' `marks`. */
  marks: Map<string, { clearedBy?: string[] | undefined }>;
  authorize(input: AuthorizeInput): Promise<AuthorizeVerdict>;
  vote(input: VoteInput): Promise<VoteVerdict>;
  binding(input: BindingInput): Promise<BindingVerdict>;
  /** Lets the thread end once it has nothing to do. The policy still answers. */
  release(): void;
  stop(): void;
};

export function revisionOf({ module, settings }: Bundle): string {
  return digestOf({ module: digestOfBytes(module), settings });
}

/** Enough of a revision for people to tell it from others. Commands and the API take it in place of the whole. */
export function shortRevision(revision: string): string {
  return revision.replace("sha256:", "").slice(0, 12);
}

export function loadPolicy(bundle: Bundle, limits: PolicyLimits): Policy {
  const module = new WebAssembly.Module(bundle.module as Uint8Array<ArrayBuffer>);
  // A module with a memory of its own would escape the limit on it.
  if (!WebAssembly.Module.imports(module).some(({ kind }) => kind === "memory")) {
    throw new PolicyError("The module was not made by `opa build -t wasm`.");
  }
  // Costly calls have a thread to themselves, so that no ordinary one waits behind them.
  const runners = [0, 1].map(() => new Runner(module, { settings: bundle.settings }, limits));
  const [ordinary, costly] = runners as [Runner, Runner];

  async function ask<Verdict>(entryPoint: EntryPoint, input: object, schema: z.ZodType<Verdict>): Promise<Verdict> {
    const text = JSON.stringify(input);
    const runner = weightOf(input, text.length) > COSTLY ? costly : ordinary;
    const verdict = schema.safeParse(JSON.parse(await runner.evaluate(ENTRY_POINTS[entryPoint], text)));
    if (verdict.success) return verdict.data;
    const [issue] = verdict.error.issues;
    throw new PolicyError(`its answer has the wrong shape (${issue?.path.join(".")}: ${issue?.message})`);
  }

  return {
    revision: revisionOf(bundle),
    module: digestOfBytes(bundle.module),
    clocksAt: clockReader(bundle.settings),
    marks: new Map(Object.entries(bundle.settings.marks ?? {})),
    authorize: (input) => ask("authorize", input, authorizeVerdictSchema).catch(failedVerdict),
    vote: (input) => ask("vote", input, voteVerdictSchema),
    binding: (input) =>
      ask("binding", input, bindingVerdictSchema).catch((error: Error) => ({
        binding: "INVALID_CLAIM",
        reasons: failedVerdict(error).reasons,
        linksReceipt: false,
      })),
    release() {
      for (const runner of runners) runner.release();
    },
    stop() {
      for (const runner of runners) runner.stop();
    },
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
