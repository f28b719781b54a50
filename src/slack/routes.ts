import type { Approval } from "../model/approval.ts";
import { toPerson } from "../model/person.ts";
import { secondsAfter } from "../model/time.ts";
import type { SlackSettings } from "./settings.ts";

/** A channel's ID or a person, and when to write to them. */
export type Planned = { kind: "request" | "escalation"; recipient: string; at: string };

/** The person at the keyboard gets the first chance, so that what they answer at once troubles nobody else. */
const TERMINAL_SECONDS = 60;

/** Where a request goes. `person` is the one behind the agent. The first route that matches decides. */
export function planFor(approval: Approval, person: string | null, settings: SlackSettings): Planned[] {
  const { project, terms, requestedAt } = approval;
  const route = settings.routes.find(
    ({ projects, groups }) =>
      (projects?.includes(project) ?? true) && (groups?.some((group) => terms.groups.flat().includes(group)) ?? true),
  );
  const to = terms.ownPerson && person ? [person] : (route?.to ?? []);
  const planned = (kind: Planned["kind"], recipients: string[], seconds: number): Planned[] =>
    recipients.map((recipient) => ({
      kind,
      recipient: isChannel(recipient) ? recipient : toPerson(recipient),
      at: secondsAfter(Date.parse(requestedAt), seconds),
    }));
  return [
    ...planned("request", to, terms.terminal ? TERMINAL_SECONDS : 0),
    ...planned("escalation", route?.escalateTo ?? [], settings.escalateAfterSeconds),
  ];
}

/** A person is kept in lower case, so none can pass for a channel. */
export function isChannel(recipient: string): boolean {
  return /^[CG][A-Z0-9]+$/.test(recipient);
}
