// How marks come onto a conversation, and which ones a session carries. Servers cache them, so each change of them
// moves the control counter, and a call that sets none takes no lock for their sake.
import type { Append } from "../../ledger/jobs.ts";
import { newId } from "../../model/ids.ts";
import type { Mark } from "../../model/mark.ts";
import { type OpenedSession, ownerOf } from "../../model/session.ts";
import type { AuthorizeInput } from "../../policy/input.ts";
import type { Policy } from "../../policy/runtime/policy.ts";
import type { View } from "../view.ts";

type Origin = Pick<Mark, "name" | "decision">;

/** The session itself, unless it is a sub-agent's. */
export async function outermostOf(view: View, session: OpenedSession): Promise<OpenedSession> {
  const parent = session.parent === null ? null : await view.session(session.parent);
  return parent ? outermostOf(view, parent) : session;
}

async function carriedBy(view: View, session: OpenedSession): Promise<Mark[]> {
  const { conversation: outermost } = await outermostOf(view, session);
  const own = await view.marks(session.project, session.conversation);
  return outermost === session.conversation ? own : [...own, ...(await view.marks(session.project, outermost))];
}

/** What to add to a policy's input. Of two marks with one name, it is told of the first. */
export async function markFacts(
  view: View,
  policy: Policy,
  session: OpenedSession | null,
): Promise<Pick<AuthorizeInput, "marks">> {
  const carried = session && policy.marks.size > 0 ? await carriedBy(view, session) : [];
  const facts = carried
    .filter(({ name }) => policy.marks.has(name))
    .toSorted((a, b) => b.index - a.index)
    .map(({ name, id, decision, setAt }) => [name, { id, decision, at: Date.parse(setAt) }]);
  return facts.length > 0 ? { marks: Object.fromEntries(facts) } : {};
}

export function setMarks(append: Append, session: OpenedSession, outermost: string, origins: Origin[]): void {
  const { id: sessionId, conversation, principal } = session;
  for (const { name, decision } of origins) {
    const mark = { ...ownerOf(session), id: newId("mrk"), name, decision, sessionId, conversation, outermost };
    append({ type: "mark.set", mark: { ...mark, caller: principal.caller } }, principal.caller);
  }
}

/** A new session takes on the marks of the one that it resumes, and brings its conversation's to its parent. */
export async function inheritMarks(
  append: Append,
  view: View,
  session: OpenedSession,
  resumed: OpenedSession | null,
): Promise<void> {
  const { project, conversation } = session;
  const { conversation: outermost } = await outermostOf(view, session);
  const brought = [
    ...(resumed ? await carriedBy(view, resumed) : []),
    ...(outermost === conversation ? [] : await view.marks(project, conversation)),
  ];
  if (brought.length === 0) return;
  const held = new Set((await view.marks(project, outermost)).map(({ name }) => name));
  const missing = new Map(brought.filter(({ name }) => !held.has(name)).map((mark) => [mark.name, mark]));
  setMarks(append, session, outermost, [...missing.values()]);
}
