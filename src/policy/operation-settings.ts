import { z } from "zod";
import { selectorShape, table } from "./selector.ts";

const name = z.string().min(1);
const effect = z.enum(["allow", "ask", "deny"]);
const allowOrAsk = z.enum(["allow", "ask"]);

const rule = z
  .strictObject({ ...selectorShape, effect, message: name.optional() })
  .refine((given) => given.effect !== "allow" || given.actions !== undefined, {
    error: 'an allow rule must list its actions; write actions: ["**"] to mean all of them',
  });

/** `operations` in the settings, after a team's file has been laid over the built-in one. */
export const operationSettingsSchema = z.strictObject({
  profile: z.enum(["balanced", "strict"]).optional(),
  rules: z.record(name, rule),
  actions: table(/^[^*\s]+$/, "write one whole action; for a pattern, use a rule", effect),
  commands: table(
    /^[^*\s]+(?: [^*\s]+){0,2}$/,
    "write a program and at most two words, with single spaces and no wildcard; for a pattern, use a rule",
    effect,
  ),
  scripts: table(/^[a-z][a-z0-9]*$/, "write one word in lower case; for a whole command, use `commands`", allowOrAsk),
  balanced: z.strictObject({
    scripts: table(/^[a-z][a-z0-9]*$/, "write one word in lower case", z.enum(["allow", "topic", "ask"])),
    outside: table(/^[/~*].*[^/]$/, "write a pattern that starts at / or ~", z.enum(["read", "ask"])),
    programDirectories: z.array(name),
  }),
  files: z.strictObject({
    names: table(
      /^(?:[^A-Z/*]+|\*\.[^A-Z/*.]+|\.?[^A-Z/*.]+\.\*)$/,
      "write a name, *.extension or stem.* in lower case; for a path or another pattern, use `files.paths`",
      z.enum(["secret", "sensitive", "disposable", "ordinary"]),
    ),
    secretWords: table(/^[a-z0-9]+$/, "write one word, or two joined, in lower case", z.boolean()),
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
    secret: table(
      /^[A-Z0-9]+(?:_[A-Z0-9]+)?$/,
      "write one word of a name in upper case, or two joined by _",
      z.boolean(),
    ),
  }),
});
