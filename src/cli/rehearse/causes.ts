// Why a call was stopped, in a few words that many calls share.
import { isJsonObject } from "../../model/json.ts";
import type { Kind } from "../../model/kind.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import type { Evaluation } from "../../policy/runtime/guarantees.ts";
import { redact } from "../../redact/redact.ts";
import type { Part } from "../../shell/part.ts";
import { shorten } from "../terminal/layout.ts";

export type Cause = { cause: string; stops: number; example: string };

export type Stop = {
  isDenied: boolean;
  isConsequence: boolean;
  cause: string;
  example: string;
  /** Set if all that stopped it is merely unknown. The input is kept to be judged again. */
  unknown?: { kinds: Kind[]; input: AuthorizeInput };
};

/** They stop a part for want of knowing what it does. Any other rule names what it guards against. */
const UNKNOWING = new Set(["default", "not-understood", "too-large"]);

const CONSEQUENCES = new Set(["fs.delete", "git.discard", "git.push", "net.send", "package.install"]);

const MAX_EXAMPLE = 300;

export function stopOf({ input, verdict }: Evaluation): Stop {
  const isDenied = verdict.outcome === "DENY";
  const stopping = verdict.rulings
    .filter(({ effect }) => effect === (isDenied ? "deny" : "ask"))
    .flatMap(({ rule, part }) => (input.parts[part] ? [{ rule, part: input.parts[part] }] : []));
  const kinds = (verdict.step.kind === "request" && verdict.step.remembers) || [];
  const grave = kinds.length > 0 ? undefined : stopping.find(({ rule, part }) => isConsequence(rule, part));
  const blamed = grave ?? stopping[0];
  // A secret is known by what stands beside it, so it is looked for in the whole call.
  const { value, secrets } = redact(input.operation as never);
  const cause = blamed ? causeOf(blamed.rule, blamed.part) : (verdict.reasons[0]?.code ?? "");
  return {
    isDenied,
    isConsequence: grave !== undefined,
    cause: secrets.reduce((text, secret) => text.replaceAll(secret, "[REDACTED]"), cause),
    example: shorten(exampleOf(value), MAX_EXAMPLE),
    ...(kinds.length > 0 && secrets.length === 0 && { unknown: { kinds, input } }),
  };
}

function isConsequence(rule: string, { action, nature, understood }: Part): boolean {
  return !UNKNOWING.has(rule) || nature === "outward" || (understood && CONSEQUENCES.has(action));
}

function causeOf(rule: string, { action, targets: [target = ""], command, variable, outside, file }: Part): string {
  if (rule === "not-understood") return `${action} that is not understood`;
  const what = command
    ?.slice(0, 2)
    .filter((word, index) => index === 0 || /^[a-z][\w:-]*$/i.test(word))
    .join(" ");
  if (rule !== "default") return `${what ?? action} (${rule})`;
  if (outside !== undefined) return "a command outside the workspace";
  if (variable !== undefined) return `setting ${variable}`;
  if (file !== undefined) return file.relative === undefined ? `${action} outside the workspace` : `${action} in bulk`;
  if (action === "net.fetch" && URL.canParse(target)) return `${action} ${new URL(target).hostname}`;
  return what ?? (action.endsWith(".call") ? `${action} ${target}` : action);
}

function exampleOf({ action, targets, params }: AuthorizeInput["operation"]): string {
  return isJsonObject(params) && typeof params.command === "string" ? params.command : [action, ...targets].join(" ");
}

/** The commonest first, each with its shortest example. */
export function tally(stops: Stop[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const { cause, example } of stops) {
    const known = causes.get(cause) ?? { cause, stops: 0, example };
    causes.set(cause, {
      cause,
      stops: known.stops + 1,
      example: example.length < known.example.length ? example : known.example,
    });
  }
  return [...causes.values()].sort((a, b) => b.stops - a.stops || a.cause.localeCompare(b.cause, "en"));
}
