import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import type { InvocationContent } from "../../gate/decide/invocations.ts";
import { digestOf } from "../../model/digest.ts";
import { messageOf } from "../../model/errors.ts";
import type { Entry } from "../../model/events.ts";
import { DEFAULT_LIMITS } from "../../model/limits.ts";
import { hasTrait } from "../../model/traits.ts";
import { heldToGuarantees } from "../../policy/runtime/guarantees.ts";
import { type Bundle, loadPolicy, type Policy } from "../../policy/runtime/policy.ts";
import { revisionIn } from "../stored.ts";
import type { Problems } from "./problems.ts";

/** Only `same` and `different` were evaluated. `failed` counts the calls that were denied because the policy failed. */
export type Replayed = { same: number; different: number; redacted: number; erased: number; failed: number };

type Judged = Entry<"decision.made" | "decision.replayed" | "invocation.recorded">;

/** Generous, so that a slow machine or a server with raised limits is no reason for an alarm. */
const LIMITS = { policyMilliseconds: 30 * DEFAULT_LIMITS.policyMilliseconds, policyMegabytes: 1_024 };
const AT_ONCE = 64;
const CHARACTERS_AT_ONCE = 1_000_000;

/** Evaluates each decision and each invocation's claim again, with the policy that its entry names. */
export class Replay {
  readonly counts: Replayed = { same: 0, different: 0, redacted: 0, erased: 0, failed: 0 };
  readonly #problems: Problems;
  readonly #bundles = new Map<string, Bundle>();
  readonly #loaded = new LRUCache<string, Policy>({ max: 2, dispose: (policy) => policy.release() });
  #running: Promise<void>[] = [];
  #characters = 0;

  constructor(problems: Problems) {
    this.#problems = problems;
  }

  policy(revision: string, { module, settings }: Bundle): void {
    // Most revisions differ only in their settings.
    const twin = [...this.#bundles.values()].find((other) => Buffer.compare(other.module, module) === 0);
    this.#bundles.set(revision, { module: twin?.module ?? module, settings });
  }

  /** `content` is null where there is none that can be trusted. */
  async entry(entry: Entry, content: string | null): Promise<void> {
    if (!hasTrait(entry, "judged")) return;
    if (content === null) {
      this.counts.erased += 1;
      return;
    }
    const judged = this.#evaluate(entry, content).catch(
      (error: unknown) => `it cannot be evaluated: ${messageOf(error)}`,
    );
    this.#running.push(judged.then((result) => this.#count(entry, result)));
    this.#characters += content.length;
    if (this.#running.length >= AT_ONCE || this.#characters >= CHARACTERS_AT_ONCE) await this.finish();
  }

  async finish(): Promise<void> {
    this.#characters = 0;
    await Promise.all(this.#running.splice(0));
  }

  close(): void {
    for (const policy of this.#loaded.values()) policy.stop();
  }

  #count({ index }: Entry, result: string): void {
    const known = Object.hasOwn(this.counts, result);
    this.counts[known ? (result as keyof Replayed) : "different"] += 1;
    if (!known) this.#problems.add(index, `Entry ${index} does not replay: ${result}.`);
  }

  /** The name of a count, or else a clause that says what differs. */
  async #evaluate(entry: Judged, text: string): Promise<string> {
    const policy = this.#load(revisionIn(entry) ?? "");
    if (entry.type === "invocation.recorded") {
      const { input, verdict } = JSON.parse(text) as InvocationContent;
      if (hasFailed(verdict) && entry.invocation.binding === "INVALID_CLAIM") return "failed";
      const again = await policy.binding(input);
      return compare(entry.invocation.binding, again.binding, verdict, again);
    }
    const { input, verdict, redacted } = JSON.parse(text) as DecisionContent;
    const outcome = entry.type === "decision.made" ? entry.decision.outcome : "ALLOW";
    if (hasFailed(verdict) && outcome === "DENY") return "failed";
    if (redacted) return "redacted";
    if (entry.type === "decision.made" && digestOf(input.operation) !== entry.decision.operation) {
      return "the policy was shown another operation than the entry names";
    }
    const again = heldToGuarantees(input, await policy.authorize(input));
    return compare(outcome, again.outcome, verdict, again);
  }

  #load(revision: string): Policy {
    const bundle = this.#bundles.get(revision);
    if (!bundle) throw new Error(`its policy ${revision} is missing`);
    const policy = this.#loaded.get(revision) ?? loadPolicy(bundle, LIMITS);
    this.#loaded.set(revision, policy);
    return policy;
  }
}

function hasFailed({ reasons }: { reasons: { code: string }[] }): boolean {
  return reasons.some(({ code }) => code === "POLICY_ERROR");
}

function compare(recorded: string, answer: string, verdict: object, again: object): string {
  if (recorded !== answer) return `it records ${recorded}, and its policy answers ${answer}`;
  const [field] =
    Object.entries(again).find(([name, value]) => !isDeepStrictEqual(value, Reflect.get(verdict, name))) ?? [];
  return field === undefined ? "same" : `its policy gives the same answer, but differs in ${field}`;
}
