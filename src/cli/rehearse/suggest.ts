// The settings that remember what was merely unknown, as a person's "always" would have.
import { isSameKind, type Kind } from "../../model/kind.ts";
import { visible } from "../../model/visible.ts";
import type { Settings } from "../../policy/settings.ts";
import type { Stop } from "./causes.ts";

type Remembered = NonNullable<Settings["approvals"]["remembered"]>;

/** Few enough that a person reads each. */
const MAX_KINDS = 30;

/** `approvals.remembered` for the commonest kinds. A list replaces the one in the settings, so it repeats that one. */
export function commonestKinds(stops: Stop[], { approvals }: Settings): Remembered {
  const groups = new Map<string, { project: string; kinds: Kind[]; stops: number }>();
  for (const { unknown } of stops) {
    if (unknown === undefined) continue;
    const { project = "" } = unknown.input.session ?? {};
    const key = JSON.stringify([project, unknown.kinds]);
    // What is shown escaped would not load as it was meant.
    if (visible(key) === key)
      groups.set(key, { project, kinds: unknown.kinds, stops: (groups.get(key)?.stops ?? 0) + 1 });
  }

  const chosen: (Kind & { project: string })[] = [];
  for (const { project, kinds } of [...groups.values()].sort((a, b) => b.stops - a.stops)) {
    const added = kinds.filter((kind) => !chosen.some((each) => each.project === project && isSameKind(each, kind)));
    if (chosen.length + added.length <= MAX_KINDS) chosen.push(...added.map((kind) => ({ ...kind, project })));
  }

  const known = new Map(Object.entries(approvals.remembered ?? {}));
  const projects = new Map<string, Remembered[string]>();
  for (const { project, action, pattern } of chosen) {
    const actions = projects.get(project) ?? known.get(project) ?? {};
    projects.set(project, { ...actions, [action]: [...(actions[action] ?? []), pattern] });
  }
  return Object.fromEntries(projects);
}
