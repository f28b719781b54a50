import type { Mark } from "../../model/mark.ts";
import type { Db, Tables } from "../../store/tables.ts";

export function toMark({ at, session_id, cleared_index, cleared_at, cleared_by, ...mark }: Tables["marks"]): Mark {
  const cleared = cleared_index === null ? null : { index: cleared_index, at: cleared_at ?? "", by: cleared_by ?? "" };
  return { ...mark, sessionId: session_id, setAt: at, cleared };
}

export async function findMarks(db: Db, ids: readonly string[]): Promise<Mark[]> {
  return (await db.selectFrom("marks").selectAll().where("id", "in", ids).execute()).map(toMark);
}

/** Those that a conversation set, and those that its sub-agents did. The cleared ones too. */
export async function marksOn(db: Db, project: string, conversation: string): Promise<Mark[]> {
  const rows = await db
    .selectFrom("marks")
    .selectAll()
    .where("project", "=", project)
    .where((where) => where.or({ conversation, outermost: conversation }))
    .execute();
  return rows.map(toMark);
}
