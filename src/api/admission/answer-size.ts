import { type ExecutionResult, GraphQLError } from "graphql";

/** A value's quotes, comma and the like. */
const VALUE_BYTES = 4;

/** Aliases can repeat one large value many times. That costs nothing until the answer is written, so it is not. */
export function withinSize(result: ExecutionResult, mostBytes: number): ExecutionResult {
  let left = mostBytes;
  function fits(value: unknown): boolean {
    left -= VALUE_BYTES + (typeof value === "string" ? value.length : 0);
    if (typeof value !== "object" || value === null) return left >= 0;
    if (Array.isArray(value)) return value.every(fits);
    for (const key in value) {
      left -= key.length;
      if (!fits((value as Record<string, unknown>)[key])) return false;
    }
    return left >= 0;
  }
  if (fits(result.data)) return result;
  return { data: null, errors: [new GraphQLError(`The answer would hold over ${mostBytes} bytes. Ask for less.`)] };
}
