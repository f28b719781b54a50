import { z } from "zod";

const name = z.string().min(1);
const patterns = z.array(name).min(1);

/** Picks parts and sessions. A field that is left out matches anything; every field that is given must match. */
export const selectorShape = {
  actions: patterns.optional(),
  targets: patterns.optional(),
  projects: patterns.optional(),
  agents: patterns.optional(),
  roles: patterns.optional(),
};

const effect = z.enum(["allow", "ask", "deny"]);
const allowOrAsk = z.enum(["allow", "ask"]);

const rule = z
  .strictObject({ ...selectorShape, effect, message: name.optional() })
  .refine((given) => given.effect !== "allow" || given.actions !== undefined, {
    error: 'an allow rule must list its actions; write actions: ["**"] to mean all of them',
  });

/** A table that is looked up by exact key, where a key in any other form would silently never match. */
function table<Value extends z.ZodType>(form: RegExp, remedy: string, value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string(), value).superRefine((entries, context) => {
    for (const key of Object.keys(entries)) {
      if (!form.test(key)) context.addIssue({ code: "custom", path: [key], message: remedy });
    }
  });
}

/** `operations` in the settings, after a team's file has been laid over the built-in one. */
export const operationSettingsSchema = z.strictObject({
  rules: z.record(name, rule),
  actions: table(/^[^*\s]+$/, "write one whole action; for a pattern, use a rule", effect),
  commands: table(
    /^[^*\s]+(?: [^*\s]+){0,2}$/,
    "write a program and at most two words, with single spaces and no wildcard; for a pattern, use a rule",
    effect,
  ),
  scripts: table(/^[a-z][a-z0-9]*$/, "write one word in lower case; for a whole command, use `commands`", allowOrAsk),
  files: z.strictObject({
    names: table(
      /^(?:[^A-Z/*]+|\*\.[^A-Z/*.]+|\.?[^A-Z/*.]+\.\*)$/,
      "write a name, *.extension or stem.* in lower case; for a path or another pattern, use `files.paths`",
      z.enum(["secret", "sensitive", "disposable", "ordinary"]),
    ),
    paths: table(
      /^(?!\.\/).*[^/]$/,
      "write a path with no ./ before it and no / after it",
      z.enum(["secret", "sensitive", "disposable"]),
    ),
    outside: table(
      /^[/~*].*[^/]$/,
      "write a pattern that starts at / or ~, such as /data/**",
      z.enum(["read", "write", "ask"]),
    ),
  }),
  variables: z.strictObject({
    assign: table(
      /^(?:\w+(?:=[^=\s]*)?|[A-Z0-9]+_\*|\*_[A-Z0-9]+)$/,
      "write NAME, NAME=value, FIRST_* or *_LAST",
      allowOrAsk,
    ),
    secret: table(/^[A-Z0-9]+$/, "write one word of a name in upper case, with no underscore", z.boolean()),
  }),
});
