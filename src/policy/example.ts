// A call described in a few lines, as in a case file, and the whole input that the gate would make of it.
import { z } from "zod";
import { digestOf } from "../model/digest.ts";
import { isJsonObject } from "../model/json.ts";
import { digestsOf, type Operation, toOperation } from "../model/operation.ts";
import { personField, toPerson } from "../model/person.ts";
import { ASSURANCES } from "../model/principal.ts";
import { partsOf } from "../shell/parts.ts";
import { checkData } from "./data-file.ts";
import {
  type ApprovalFacts,
  type AuthorizeInput,
  authorizeInputSchema,
  type Counts,
  type SessionFacts,
} from "./input.ts";
import { NO_COUNTS } from "./runtime/evaluate.ts";

const text = z.string();
const count = z.int().min(0).optional();

const person = text.overwrite(toPerson);

const namedAccount = z.strictObject({ provider: text, id: text, organization: text.nullable().default(null) });

const account = namedAccount.extend({
  assurance: z.enum(ASSURANCES).default("ATTESTED"),
  issuer: text.nullable().default(null),
});

const session = z
  .strictObject({
    project: text,
    agent: text,
    role: text,
    task: text,
    thread: text,
    conversation: text,
    caller: text,
    person: person.nullable(),
    account: account.nullable(),
    workspace: text.nullable(),
    host: text.nullable(),
    tools: z.array(text).nullable(),
    goal: text.nullable(),
    parents: z.array(z.strictObject({ agent: text, role: text })).max(16),
    closed: z.boolean(),
  })
  .partial();

const operationShape = {
  command: text.optional(),
  action: text.min(1).optional(),
  targets: z.array(text).optional(),
  params: z.json().optional(),
  snapshot: z.json().optional(),
};

const approval = z.strictObject({
  ...operationShape,
  status: z.enum(["PENDING", "APPROVED", "REJECTED", "CONSUMED", "REVOKED", "STALE", "EXPIRED"]).default("APPROVED"),
  named: z.boolean().default(false),
  session: session.optional(),
  approvers: z
    .array(z.strictObject({ caller: text, person: person.exactOptional(), groups: z.array(text).default([]) }))
    .optional(),
  accounts: z.array(namedAccount).default([]),
});

const total = z.union([z.number().min(0), text.regex(/^\d+(?:\.\d+)?$/)]).optional();

const counts = z.strictObject({ allowed: count, denied: count, asked: count, total }).optional();

export const exampleSchema = z
  .strictObject({
    ...operationShape,
    at: z
      .string()
      // As `date`, git and PostgreSQL print a time: a space for the T, and an offset with no colon or no minutes.
      .overwrite((text) => text.replace(/^(\S+)[ T]([\d:.]+) ?(?:Z|([+-]\d\d):?(\d\d)?)$/, withOffset))
      .check(z.iso.datetime({ offset: true, error: "write a time with its offset, such as 2026-01-05T12:00:00Z" }))
      .optional(),
    session: session.nullish(),
    caller: text.optional(),
    account: account.nullish(),
    resumes: session.optional(),
    approval: approval.optional(),
    history: z
      .record(text, z.strictObject({ task: counts, principal: counts, project: counts, value: counts }))
      .optional(),
    marks: z.array(text).optional(),
  })
  .refine(({ command, action }) => (command === undefined) !== (action === undefined), {
    error: "give either `command`, for a shell command, or `action`",
  });

export type Example = z.infer<typeof exampleSchema>;

type DescribedSession = Required<z.infer<typeof session>>;

function withOffset(_: string, day: string, time: string, hours?: string, minutes: string = "00"): string {
  return `${day}T${time}${hours === undefined ? "Z" : `${hours}:${minutes}`}`;
}

/** Noon on a Monday, so that a case about the time of day gives the same answer whenever it runs. */
const USUAL_TIME = "2026-01-05T12:00:00Z";

const USUAL_SESSION: DescribedSession = {
  project: "shop",
  agent: "dev",
  role: "developer",
  task: "task-1",
  thread: "thread-1",
  conversation: "conversation-1",
  caller: "key:host",
  person: null,
  account: null,
  workspace: "/srv/shop",
  host: null,
  tools: null,
  goal: null,
  parents: [],
  closed: false,
};

const MINUTE_MS = 60_000;

/** Takes a whole input, which its digests give away, or an example. */
export function readInput(value: unknown, source: string, text?: string): AuthorizeInput {
  if (isJsonObject(value) && "digests" in value) return checkData(authorizeInputSchema, value, source, text);
  return inputOf(checkData(exampleSchema, value, source, text));
}

export function inputOf(example: Example): AuthorizeInput {
  const now = Date.parse(example.at ?? USUAL_TIME);
  const described = { ...USUAL_SESSION, ...example.session };
  const { caller = described.caller, account = described.account } = example;
  const operation = operationOf(example);
  const earlier = example.approval && approvalOf(example, example.approval, described, now);
  const history = Object.entries(example.history ?? {}).map(([name, scopes]) => [
    name,
    Object.fromEntries(
      Object.entries({ task: {}, principal: {}, ...scopes }).map(([scope, given]) => [scope, countsOf(given)]),
    ),
  ]);
  const marks = example.marks?.map((name) => [
    name,
    { id: "mrk_example", decision: "dec_example", at: now - MINUTE_MS },
  ]);
  const ancestors = described.parents.map((parent, depth) =>
    factsOf(`ses_parent${depth}`, { ...described, ...parent, parents: described.parents.slice(0, depth) }),
  );
  return {
    now,
    server: { ports: [4000], protectedPaths: ["/var/lib/throughline"] },
    principal: { caller, ...personField(described), account },
    sessionId: "ses_example",
    session: example.session === null ? null : factsOf("ses_example", described),
    resumed: example.resumes ? factsOf("ses_resumed", { ...described, ...example.resumes }) : null,
    ancestors: ancestors.reverse(),
    operation,
    digests: digestsOf(operation),
    parts: partsOf(operation, { workspace: example.session === null ? null : described.workspace }),
    approvalId: earlier && example.approval?.named ? earlier.id : null,
    freezes: [],
    ...(marks && { marks: Object.fromEntries(marks) }),
    ...(earlier && { approvals: [earlier] }),
    ...(history.length > 0 && { history: Object.fromEntries(history) }),
  };
}

function countsOf({ total, ...given }: z.infer<typeof counts> = {}): Counts {
  return { ...NO_COUNTS, ...given, ...(total !== undefined && { total: String(total) }) };
}

function operationOf({
  command,
  action,
  targets,
  params,
  snapshot,
}: Pick<Example, keyof typeof operationShape>): Operation {
  if (action !== undefined) return toOperation({ action, targets, params, snapshot });
  return toOperation({
    action: "shell.exec",
    targets,
    params: { ...(params as object), command: command ?? "" },
    snapshot,
  });
}

function factsOf(id: string, described: DescribedSession): SessionFacts {
  const { caller, person, account, workspace, host, tools, goal, parents, ...rest } = described;
  const contract = { workspace, host, tools, goalDigest: goal === null ? null : digestOf(goal) };
  return { id, ...rest, principal: { caller, ...personField({ person }), account }, contract, delegation: parents };
}

/** Asked for a minute ago, and the same as the call in whatever it does not state. */
function approvalOf(call: Example, given: z.infer<typeof approval>, own: DescribedSession, now: number): ApprovalFacts {
  const operation = operationOf({ ...call, ...given });
  const status = given.status === "EXPIRED" ? "APPROVED" : given.status;
  const granted = status !== "PENDING" && status !== "REJECTED";
  const { approvers = granted ? [{ caller: "key:approver", groups: [] }] : [] } = given;
  return {
    id: "apr_example",
    status,
    expiresAt: given.status === "EXPIRED" ? now - 1 : now + MINUTE_MS,
    grantedAt: granted ? now - MINUTE_MS : null,
    session: factsOf("ses_asked", { ...own, closed: false, ...given.session }),
    action: operation.action,
    digests: digestsOf(operation),
    voters: approvers.map((approver) => ({ ...approver, commented: true })),
    usesSpent: status === "CONSUMED" ? 1 : 0,
    accounts: given.accounts,
    comment: null,
    result: null,
  };
}
