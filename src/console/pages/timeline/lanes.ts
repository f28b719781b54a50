// Lays a task's events out: a lane for each session, and a column for each step.
import { isByPerson, isRoutine, type TaskEvent } from "./events.ts";

type Session = NonNullable<TaskEvent["session"]>;

export type Lane = {
  id: string;
  title: string;
  /** Null for the lanes of people and of records with no session. `account` numbers the task's accounts from 0. */
  session: (Session & { account: number; number: number }) | null;
};

/** Routine work in a row is one step, so that what took a person stands out. */
export type Step = { lane: number; events: [TaskEvent, ...TaskEvent[]] };

export type Layout = { lanes: Lane[]; steps: Step[] };

const PEOPLE = "people";
const UNBOUND = "unbound";

export function layOut(events: TaskEvent[]): Layout {
  const lanes: Lane[] = [{ id: PEOPLE, title: "People", session: null }];
  const accounts: string[] = [];
  const steps: Step[] = [];
  let sessions = 0;

  function newLane(id: string, session: Session | null): Lane {
    if (!session) return { id, title: "No session", session };
    const { caller, account } = session.principal;
    const name = JSON.stringify(account ? [account.provider, account.id, account.organization] : caller);
    if (!accounts.includes(name)) accounts.push(name);
    return { id, title: session.agent, session: { ...session, account: accounts.indexOf(name), number: ++sessions } };
  }

  for (const event of events) {
    const id = isByPerson(event) ? PEOPLE : (event.session?.id ?? UNBOUND);
    if (!lanes.some((lane) => lane.id === id)) lanes.push(newLane(id, event.session));
    const lane = lanes.findIndex((each) => each.id === id);
    const last = steps.at(-1);
    if (last?.lane === lane && isRoutine(last.events[0]) && isRoutine(event)) last.events.push(event);
    else steps.push({ lane, events: [event] });
  }
  return { lanes, steps };
}

/** A letter beside each colour, for those who cannot tell the colours apart. */
export function letterOf(account: number): string {
  return account < 26 ? String.fromCharCode(65 + account) : `${account + 1}`;
}
