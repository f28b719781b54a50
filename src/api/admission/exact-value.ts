import { badInput, type Limits } from "../../model/limits.ts";

/** Room for the arguments and input objects around a JSON value. */
const ENVELOPE_DEPTH = 8;

/** Refuses a JSON value that is past a limit or that cannot be kept exactly, and names the place. */
export function checkExact(root: unknown, name: string, limits: Limits, envelope: number = ENVELOPE_DEPTH): void {
  const path: (string | number)[] = [];
  let values = 0;

  function refuse(problem: string): never {
    const steps = path.slice(0, 8).map((step) => (typeof step === "number" ? `[${step}]` : `.${step.slice(0, 64)}`));
    throw badInput(`${name}${steps.join("").toWellFormed()} ${problem}`);
  }

  function checkText(text: string): void {
    if (!text.isWellFormed())
      refuse("holds a lone surrogate, which is not text. Remove it, or send the bytes as base64.");
  }

  function visit(value: unknown): void {
    if (++values > limits.jsonValues) {
      throw badInput(`${name} holds more than ${limits.jsonValues} JSON values. Send a digest of the bulk instead.`);
    }
    if (typeof value === "string") checkText(value);
    else if (typeof value === "number") {
      if (Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        refuse("is a number beyond 2^53, which cannot be kept exactly. Send it as a string.");
      }
    } else if (typeof value === "object" && value !== null) {
      if (path.length >= limits.jsonDepth + envelope)
        refuse(`is nested too deeply: the limit is ${limits.jsonDepth} levels of nesting. Flatten it.`);
      for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
        path.push(key);
        if (typeof key === "string") checkText(key);
        visit((value as Record<string | number, unknown>)[key]);
        path.pop();
      }
    }
  }

  visit(root);
}

/** For a value of the JSON scalar, once the variables in it are filled in and its own depth can be told. */
export function checkJsonField(name: string, value: unknown, limits: Limits): void {
  if (typeof value === "object" && value !== null) checkExact(value, name, limits, 0);
}
