import { type Command, InvalidArgumentError, Option } from "commander";
import { APPROVAL_STATUSES } from "../../model/approval.ts";
import { BINDINGS, CONTINUITY_STATUSES, INVOCATION_RESULTS, OUTCOMES, QUESTIONS } from "../../model/decision.ts";
import { badInput } from "../../model/limits.ts";
import { parseAccount } from "../accounts.ts";
import { parseTime } from "../terminal/duration.ts";
import { once, oneOf } from "../terminal/options.ts";

export const LISTS = ["decisions", "approvals", "sessions", "invocations"] as const;

export type ListName = (typeof LISTS)[number];

type Flag = { value: string; help: string; parse?: (text: string) => unknown; lists?: ListName[]; field?: string };

const JUDGED: ListName[] = ["decisions", "approvals", "invocations"];

/** A flag with no `lists` fits all four. */
const FLAGS: Record<string, Flag> = {
  since: { value: "time", help: "from this day or time on, or this long ago, such as 7d", parse: parseTime },
  until: { value: "time", help: "before this day or time", parse: parseTime },
  project: { value: "name", help: "of this project" },
  agent: { value: "name", help: "of this agent" },
  role: { value: "name", help: "in this role" },
  task: { value: "name", help: "of this task" },
  thread: { value: "name", help: "in this thread" },
  caller: { value: "name", help: "from this caller, such as key:ci", parse: parseCaller },
  person: { value: "name", help: "from this person, or their agents" },
  account: { value: "provider:id", help: "under this provider account", parse: parseAccount },
  action: { value: "name", help: "with this action in any part, such as git.push", lists: JUDGED },
  target: { value: "text", help: "with exactly this target in any part", lists: JUDGED },
  outcome: { value: "outcome", help: OUTCOMES.join(", "), parse: oneOf(OUTCOMES), lists: ["decisions"] },
  code: { value: "code", help: "with this reason code", parse: (text) => text.trim().toUpperCase(), lists: JUDGED },
  continuity: { value: "question=status", help: "such as principal=broken", parse: parseContinuity, lists: JUDGED },
  approver: { value: "name", help: "approved by this person, or this caller", parse: parseApprover, lists: JUDGED },
  policy: {
    value: "revision",
    help: "judged by this policy revision",
    parse: parseRevision,
    lists: JUDGED,
    field: "policyRevision",
  },
  session: { value: "id", help: "in this session", lists: JUDGED },
  approval: { value: "id", help: "about this approval", lists: ["decisions"] },
  status: {
    value: "status",
    help: "approvals that stand so now",
    parse: oneOf(APPROVAL_STATUSES),
    lists: ["approvals"],
  },
  conversation: { value: "id", help: "sessions of this conversation", lists: ["sessions"] },
  binding: { value: "binding", help: BINDINGS.join(", "), parse: oneOf(BINDINGS), lists: ["invocations"] },
  result: {
    value: "result",
    help: INVOCATION_RESULTS.join(", "),
    parse: oneOf(INVOCATION_RESULTS),
    lists: ["invocations"],
  },
  receipt: { value: "id", help: "invocations that claim this receipt", lists: ["invocations"] },
  name: { value: "name", help: "invocations of this tool or skill", lists: ["invocations"] },
};

function parseContinuity(text: string): object {
  const [question, status, ...rest] = text.split(/[=:]/);
  if (question === undefined || status === undefined || rest.length > 0)
    throw new InvalidArgumentError("Give a question, = and a status.");
  return { [oneOf(QUESTIONS)(question)]: oneOf(CONTINUITY_STATUSES)(status) };
}

function parseName(text: string): string {
  // An unset shell variable must not read as "nothing happened".
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

/** A person's name is most often an address. Any other is marked, since it might be a subject without its `key:`. */
function parseApprover(given: string): string {
  const text = given.trim();
  if (/^person:./.test(text)) return text.slice("person:".length);
  if (text.includes("@") || /^(key|oidc):./.test(text)) return text;
  throw new InvalidArgumentError(
    "Give an address, or a name that starts with its source: person:NAME, key:SUBJECT or oidc:ISSUER#SUB.",
  );
}

/** A bare name could match nothing, which would read as "this person did nothing". */
function parseCaller(given: string): string {
  const text = given.trim();
  if (/^(key|oidc):./.test(text)) return text;
  throw new InvalidArgumentError("A caller's name starts with its source: key:SUBJECT or oidc:ISSUER#SUB.");
}

function parseRevision(text: string): string {
  if (/^(sha256:)?[0-9a-f]{6,64}$/i.test(text.trim())) return text.trim();
  throw new InvalidArgumentError("Give at least 6 digits of a revision from `throughline policy list`.");
}

/** Adds the flags that fit any of these lists. With none, those that fit all. */
export function addFilters(command: Command, lists: readonly ListName[]): Command {
  const fitting = Object.entries(FLAGS).filter(([, flag]) => flag.lists?.some((list) => lists.includes(list)) ?? true);
  return addNamedFilters(
    command,
    fitting.map(([name]) => name),
  );
}

export function addNamedFilters(command: Command, names: string[]): Command {
  for (const name of names) {
    const { value, help, parse = parseName } = FLAGS[name] as Flag;
    command.addOption(new Option(`--${name} <${value}>`, help).argParser(once<unknown>(parse)).helpGroup("Filters:"));
  }
  return command;
}

/** The GraphQL filter that the flags stand for. */
export function filterOf(options: object, list: ListName | null): Record<string, never> {
  const fields = Object.entries(options).flatMap(([name, value]) => {
    const flag = FLAGS[name];
    if (!flag) return [];
    if (list && flag.lists?.includes(list) === false)
      throw badInput(`--${name} filters ${flag.lists.join(" or ")}, not ${list}.`);
    return name === "account"
      ? [
          ["provider", value.provider],
          ["account", value.id],
        ]
      : [[flag.field ?? name, value]];
  });
  return Object.fromEntries(fields);
}
