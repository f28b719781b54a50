import { ThroughlineError } from "../model/errors.ts";
import type { Json } from "../model/json.ts";
import type { Operation } from "../model/operation.ts";

/** Far past the server's own limit. It stops a cycle, or a deep value, before the stack does. */
const MAX_DEPTH = 256;

/**
 * A deep copy that survives JSON unchanged. JSON.stringify would turn NaN into null, a Map into {} and a Date into
 * text, and the gate would then judge something other than what runs. A property that is undefined counts as absent.
 */
export function exactJson(value: unknown, name: string): Json {
  const copy = (item: unknown, path: string, depth: number): Json => {
    if (depth > MAX_DEPTH) throw refusal(name, `contains itself, or is nested over ${MAX_DEPTH} levels deep`);
    if (item === null || typeof item === "boolean") return item;
    if (typeof item === "string") return exactText(item, path);
    if (typeof item === "number") return exactNumber(item, path);
    if (Array.isArray(item)) return Array.from(item, (each, index) => copy(each, `${path}[${index}]`, depth + 1));
    if (typeof item !== "object") throw refusal(path, `is of type ${typeof item}`);
    const prototype: unknown = Object.getPrototypeOf(item);
    // Not compared with Object.prototype, of which each vm context has its own.
    if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
      throw refusal(path, `is an instance of ${item.constructor?.name || "a class"}`);
    }
    return Object.fromEntries(
      Object.entries(item)
        .filter(([, each]) => each !== undefined)
        .map(([key, each]) => [exactText(key, `A key of ${path}`), copy(each, `${path}.${key}`, depth + 1)]),
    );
  };
  return copy(value, name, 0);
}

/** A private copy of an operation, with its empty fields filled in as the digest counts them. */
export function exactOperation(operation: {
  action: string;
  targets?: readonly string[] | null | undefined;
  params?: unknown;
  snapshot?: unknown;
}): Operation {
  const { action, params, snapshot } = operation;
  const targets = exactJson(operation.targets ?? [], "operation.targets");
  if (typeof action !== "string") throw new ThroughlineError("BAD_USER_INPUT", "operation.action must be a string.");
  if (!Array.isArray(targets) || !targets.every((target) => typeof target === "string")) {
    throw new ThroughlineError("BAD_USER_INPUT", "operation.targets must be a list of strings.");
  }
  return {
    action: exactText(action, "operation.action"),
    targets,
    params: exactJson(params ?? null, "operation.params"),
    snapshot: exactJson(snapshot ?? null, "operation.snapshot"),
  };
}

function exactText(text: string, path: string): string {
  if (!text.isWellFormed()) throw refusal(path, "holds a lone surrogate", "Send binary data as base64.");
  return text;
}

function exactNumber(number: number, path: string): number {
  if (Object.is(number, -0)) throw refusal(path, "is -0", "Send 0.");
  if (!Number.isFinite(number)) throw refusal(path, `is ${number}`, "Send it as a string.");
  if (Math.abs(number) > Number.MAX_SAFE_INTEGER) throw refusal(path, "is beyond 2^53", "Send it as a string.");
  return number;
}

function refusal(path: string, problem: string, remedy = "Convert it to plain JSON first."): ThroughlineError {
  return new ThroughlineError("BAD_USER_INPUT", `${path} ${problem}, which JSON cannot carry exactly. ${remedy}`);
}
