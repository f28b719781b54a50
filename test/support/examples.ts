import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { exampleSchema, inputOf } from "../../src/policy/example.ts";
import { builtInModule } from "../../src/policy/runtime/built-in.ts";
import { evaluate } from "../../src/policy/runtime/evaluate.ts";
import { loadPolicy } from "../../src/policy/runtime/policy.ts";
import { resolveSettings } from "../../src/policy/settings.ts";

const EFFECTS = { ALLOW: "allow", REQUIRE_APPROVAL: "ask", DENY: "deny" };

/** Judges calls, written as cases write them, under these settings. A string is a shell command. */
export function judging(settings, module = builtInModule()) {
  const policy = loadPolicy({ module, settings: resolveSettings(settings) }, DEFAULT_LIMITS);
  return async (call) => {
    const input = inputOf(exampleSchema.parse(typeof call === "string" ? { command: call } : call));
    const { verdict } = await evaluate(policy, input);
    const failure = verdict.reasons.find(({ code }) => code === "POLICY_ERROR");
    if (failure) throw new Error(failure.message);
    return { ...verdict, effect: EFFECTS[verdict.outcome], terms: verdict.step.terms };
  };
}
