import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { SetupError } from "../model/errors.ts";
import { isJsonObject } from "../model/json.ts";
import { KIND_ACTIONS } from "../model/kind.ts";
import { packagePath } from "../model/package-root.ts";
import { ASSURANCES } from "../model/principal.ts";
import { whyNeverMatched } from "./command-entries.ts";
import { counterSchema } from "./counter-settings.ts";
import { checkData, parseData, placeOf, readDataFile } from "./data-file.ts";
import { operationSettingsSchema } from "./operation-settings.ts";
import { type Placed, type Selector, selectorShape, withExceptions } from "./selector.ts";
import { secondsSchema } from "./verdict.ts";

/** A server reads a draft on the thread that answers calls. */
const MAX_BYTES = 256 * 1024;

const name = z.string().min(1);
const markName = z.string().regex(/^[^\p{Cc}]{1,200}$/u);
const count = z.int().min(1).max(1_000_000);

const terms = z.strictObject({
  groups: z.array(name),
  approvers: count,
  comment: z.boolean(),
  selfApproval: z.boolean(),
  ownPerson: z.boolean().optional(),
  waitSeconds: secondsSchema,
  validSeconds: secondsSchema,
  maxUses: count,
  otherAccounts: z.boolean(),
  standingSeconds: z.union([z.literal(0), secondsSchema]),
  always: z.boolean().optional(),
  terminal: z.boolean().optional(),
});

const observed = z
  .strictObject({ ...selectorShape, callers: selectorShape.projects })
  .refine(
    (entry) =>
      entry.callers ||
      withExceptions(entry, []).every(({ selector }) => !(selector.projects || selector.agents || selector.roles)),
    {
      error:
        'an agent chooses its own project, agent and role, so list the callers too; write callers: ["**"] to mean any key',
    },
  );

/** A policy's data, `data.settings` in Rego. */
export const settingsSchema = z.strictObject({
  operations: operationSettingsSchema,
  approvals: z.strictObject({
    defaults: terms,
    terms: z.record(name, terms.partial().extend(selectorShape)),
    sameConversation: z.boolean(),
    remembered: z.record(name, z.partialRecord(z.enum(KIND_ACTIONS), z.array(name))).optional(),
  }),
  accounts: z.strictObject({
    required: z.record(name, z.strictObject({ ...selectorShape, assurance: z.enum(ASSURANCES).optional() })),
    pools: z.record(
      name,
      z.strictObject({
        provider: name,
        ids: z.array(name).min(2),
        organization: name.optional(),
        projects: selectorShape.projects,
      }),
    ),
  }),
  /** Absent from the settings that 0.1.0 stored. */
  observe: z.record(name, observed).optional(),
  /** Free data for a team's own rules. */
  team: z.record(name, z.json()),
  counters: z.record(name, counterSchema),
  marks: z
    .record(markName, z.strictObject({ ...selectorShape, clearedBy: z.array(name).min(1).optional() }))
    .optional(),
});

export type Settings = z.infer<typeof settingsSchema>;

/** Every selector in the settings, exceptions too. */
export function selectorsIn({
  operations,
  approvals,
  accounts,
  counters,
  marks = {},
  observe = {},
}: Settings): Placed[] {
  const tables: Record<string, Record<string, Selector>> = {
    "operations.rules": operations.rules,
    "approvals.terms": approvals.terms,
    "accounts.required": accounts.required,
    counters,
    marks,
    observe,
  };
  return Object.entries(tables).flatMap(([table, entries]) =>
    Object.entries(entries).flatMap(([key, selector]) => withExceptions(selector, [...table.split("."), key])),
  );
}

/** The built-in settings with a team's laid over them: maps merge, anything else replaces, and null changes nothing. */
export function resolveSettings(
  overlay: unknown = {},
  source: string = "The built-in settings",
  text?: string,
): Settings {
  const directory = packagePath("policies/settings");
  const builtIn = readdirSync(directory)
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => readDataFile(join(directory, file)));
  const base = builtIn.reduce(merge, {}) as Settings;
  const settings = checkData(settingsSchema, merge(base, overlay), source, text);
  for (const entry of Object.keys(settings.operations.commands)) {
    const problem = Object.hasOwn(base.operations.commands, entry) ? undefined : whyNeverMatched(entry);
    const path = ["operations", "commands", entry];
    if (problem) throw new SetupError(`${placeOf(source, text ?? "", path)}: ${path.join(".")}: ${problem}.`);
  }
  for (const { selector, path } of selectorsIn(settings)) {
    const problem = whyNeverAfter(selector, settings);
    const place = [...path, "after"];
    if (problem) throw new SetupError(`${placeOf(source, text ?? "", place)}: ${place.join(".")}: ${problem}.`);
  }
  return settings;
}

function whyNeverAfter(
  { after, effect }: Selector & { effect?: string },
  { marks = {} }: Settings,
): string | undefined {
  if (after && effect === "allow")
    return "a mark never makes a call easier. Put `after` in an ask, a deny or an `except`";
  const unknown = after?.find((mark) => !Object.hasOwn(marks, mark));
  return unknown && `there is no mark ${unknown}. Define it under \`marks\``;
}

/** The same, from the text of a team's file. */
export function parseSettings(text: string, source: string): Settings {
  const bytes = Buffer.byteLength(text);
  if (bytes > MAX_BYTES) throw new SetupError(`${source} has ${bytes} bytes, and the limit is ${MAX_BYTES}.`);
  return resolveSettings(parseData(text, source), source, text);
}

/** The smallest overlay that turns one set of settings into another that was laid over it. */
export function overlayOf(settings: unknown, base: unknown): unknown {
  if (!isJsonObject(settings) || !isJsonObject(base)) return settings;
  const changed = Object.keys(settings).filter((key) => !isDeepStrictEqual(settings[key], base[key]));
  return Object.fromEntries(changed.map((key) => [key, overlayOf(settings[key], base[key])]));
}

function merge(base: unknown, overlay: unknown): unknown {
  if (!isJsonObject(base) || !isJsonObject(overlay)) return overlay ?? base ?? null;
  const merged = Object.entries(overlay).map(([key, value]) => [key, merge(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}
