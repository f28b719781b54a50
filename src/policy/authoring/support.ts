// Rego from before a setting existed passes over it, and a rule would then allow more than it says.
import { SetupError } from "../../model/errors.ts";
import type { Files, Sources } from "../runtime/revisions.ts";
import { selectorShape } from "../selector.ts";
import { type Settings, selectorsIn } from "../settings.ts";
import { REPLACE } from "./sources.ts";

/** A built-in file, and a package that it imports unless it is too old. */
type Reader = [file: string, imported: string];

type Need = [used: string, ...Reader];

const TERMS: Reader = ["approvals/terms/terms.rego", "approvals.entries"];

const FIRST_FIELDS = ["actions", "targets", "projects", "agents", "roles"];

const SELECTOR_READERS: Record<string, Reader> = {
  operations: ["operations/rules/team.rego", "lib.selector"],
  approvals: TERMS,
  accounts: ["authorize/barriers/barriers.rego", "lib.selector"],
  counters: ["authorize/barriers/barriers.rego", "lib.selector"],
};

export function requireSupport({ builtIn, team }: Omit<Sources, "settings">, settings: Settings): void {
  for (const [used, file, imported] of needsOf(settings, team)) {
    const replaced = team[REPLACE + file];
    if ((replaced ?? builtIn[file])?.includes(imported)) continue;
    throw new SetupError(
      replaced === undefined
        ? `${used} would be ignored, because these rules were compiled before it existed. Build the project again.`
        : `${used} would be ignored by ${REPLACE}${file}. Remove that file, or start it again from today's.`,
    );
  }
}

function needsOf(settings: Settings, team: Files): Need[] {
  const selectors = selectorsIn(settings).flatMap(({ selector, path }): Need[] => {
    const field = Object.keys(selector).find((key) => key in selectorShape && !FIRST_FIELDS.includes(key));
    const reader = SELECTOR_READERS[path[0] as string];
    return field && reader ? [[[...path, field].join("."), ...reader]] : [];
  });
  const written = Object.keys(team).filter((path) => /^approval_terms\b/m.test(team[path] ?? ""));
  const measured = Object.entries(settings.counters).flatMap(([name, counter]) =>
    ["sum", "per", "maxPerProject", "onLimit"].flatMap((key) => (key in counter ? `counters.${name}.${key}` : [])),
  );
  return [
    ...selectors,
    ...measured.flatMap((used): Need[] => [
      [used, "authorize/authorize.rego", "authorize.limits"],
      [used, "authorize/barriers/barriers.rego", "authorize.limits"],
      [used, ...TERMS],
    ]),
    ...Object.keys(settings.marks ?? {}).flatMap((name): Need[] => [
      [`marks.${name}`, "authorize/authorize.rego", "lib.selector"],
      [`marks.${name}`, ...TERMS],
    ]),
    ...written.map((path): Need => [`approval_terms in ${path}`, ...TERMS]),
  ];
}
