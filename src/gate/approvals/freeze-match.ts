// A freeze may be set before its agent first calls, so one that matches nobody is told so and not refused.
import { sql } from "kysely";
import { isUnlimited } from "../../identity/access.ts";
import type { FreezeTarget } from "../../model/freeze.ts";
import type { Credential } from "../../model/principal.ts";
import { matching } from "../../store/paging.ts";
import type { Db, WithDb } from "../../store/tables.ts";
import { readableBy } from "../lists.ts";

/** Why a freeze stops nobody whom the caller can see. Null when it does stop someone. */
export async function freezeWarning(
  { db }: WithDb,
  credential: Credential,
  freeze: FreezeTarget,
): Promise<string | null> {
  const { project, agent, caller, person, account } = freeze;
  const columns = { project, agent, caller, person, account_provider: account?.provider, account_id: account?.id };
  const sessions = db.selectFrom("sessions").where(readableBy(credential)).limit(1);
  if (await sessions.select("id").where(matching(columns)).executeTakeFirst()) return null;
  const named = Object.entries(columns).filter((entry): entry is [string, string] => entry[1] != null);
  if (person && named.length === 1 && (await isKnownPerson(db, person))) return null;

  const lead = `It matches nobody known: no session${isUnlimited(credential) ? "" : " that you can see"} has had`;
  for (const [column, name] of named) {
    const near = await sessions
      .select(sql<string>`${sql.ref(column)}`.as("name"))
      .where(sql<boolean>`lower(${sql.ref(column)}) = lower(${name} collate "C")`)
      .orderBy(sql`${sql.ref(column)} = ${name}`, "desc")
      .executeTakeFirst();
    if (near?.name === name) continue;
    const advice = near
      ? `Case matters, and there is ${JSON.stringify(near.name)}.`
      : "A freeze takes one exact name, and no list or pattern.";
    return `${lead} the ${column.replace("_", " ")} ${JSON.stringify(name)}. ${advice}`;
  }
  return `${lead} all of these together.`;
}

/** Someone who only approves has no session. */
async function isKnownPerson(db: Db, person: string): Promise<boolean> {
  const { rows } = await sql`select from api_keys where person = ${person}
    union all select from known_people where person = ${person} limit 1`.execute(db);
  return rows.length > 0;
}
