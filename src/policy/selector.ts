// What picks the calls that a rule, terms, a counter, a mark or a required account is about. policies/lib/selector.rego reads it.
import { z } from "zod";
import { scheduleSchema } from "./schedule.ts";

/** policies/lib/match.rego takes 1,024 steps, one for each of these and one more. */
const MAX_PATTERN_STEPS = 1_000;

const name = z.string().min(1);

const patterns = z
  .array(
    name.refine((pattern) => pattern.split(/[*/]/).length <= MAX_PATTERN_STEPS, {
      error: `a pattern has at most ${MAX_PATTERN_STEPS} stars and slashes`,
    }),
  )
  .min(1);

const POINTER = /^\/(?:params|snapshot|targets)(?:\/(?:[^/~]|~[01])+)+$/;
const HOW_TO_POINT = "write a JSON Pointer into the operation, such as /params/amount";

export const pointerSchema = z.string().regex(POINTER, HOW_TO_POINT);

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const bound = z.number();

const condition = z
  .strictObject({
    equals: scalar,
    oneOf: z.array(scalar).min(1),
    matches: patterns,
    above: bound,
    atLeast: bound,
    below: bound,
    atMost: bound,
    present: z.boolean(),
  })
  .partial()
  .refine((given) => Object.keys(given).length > 0, { error: "give a comparison, such as { above: 1000 }" });

/** A table that is looked up by exact key, where a key in any other form would silently never match. */
export function table<Value extends z.ZodType>(
  form: RegExp,
  remedy: string,
  value: Value,
): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string(), value).superRefine((entries, context) => {
    for (const key of Object.keys(entries)) {
      if (!form.test(key)) context.addIssue({ code: "custom", path: [key], message: remedy });
    }
  });
}

const fields = {
  actions: patterns.optional(),
  targets: patterns.optional(),
  projects: patterns.optional(),
  agents: patterns.optional(),
  roles: patterns.optional(),
  directories: z
    .array(
      patterns.element
        .overwrite((path) => path.replace(/^\.\/(?=.)|(?<=.)\/(?:\*\*)?$/g, ""))
        .refine((path) => !/^\/$|(?:^|\/)\.\.(?:\/|$)|\\/.test(path), {
          error: "write a directory such as infra/prod, with no .. or backslash",
        }),
    )
    .min(1)
    .optional(),
  secrets: z.literal(true).optional(),
  where: table(POINTER, HOW_TO_POINT, condition).meta({ id: "where" }).optional(),
  schedule: scheduleSchema.optional(),
  after: z.array(name).min(1).optional(),
};

function exceptions<Shape extends z.ZodRawShape>(shape: Shape, id: string) {
  const one = z
    .strictObject(shape)
    .refine((given) => Object.keys(given).length > 0, { error: "an empty exception would take in every call" })
    .meta({ id });
  return z.union([one, z.array(one).min(1)]).optional();
}

/** Picks parts and sessions. A field that is left out matches anything; every field that is given must match. */
export const selectorShape = {
  ...fields,
  except: exceptions({ ...fields, except: exceptions(fields, "innerException") }, "exception"),
};

export type Selector = z.infer<z.ZodObject<typeof selectorShape>>;

export type Placed = { selector: Selector; path: (string | number)[] };

/** A selector and its exceptions, each with its path in the settings. */
export function withExceptions(selector: Selector, path: Placed["path"]): Placed[] {
  const { except = [] } = selector;
  const inner = Array.isArray(except)
    ? except.flatMap((each, index) => withExceptions(each, [...path, "except", index]))
    : withExceptions(except, [...path, "except"]);
  return [{ selector, path }, ...inner];
}
