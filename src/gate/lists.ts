// The gate's records as lists, each kept to what a credential may read.
import { type Expression, type SqlBool, sql } from "kysely";
import { has } from "../identity/access.ts";
import type { Credential } from "../model/principal.ts";

/** The condition on a table's rows that `mayRead` is on one record. */
export function readableBy(credential: Credential): Expression<SqlBool> {
  const among = (column: string, names: string[] | null): Expression<SqlBool> => {
    if (names === null) return sql`true`;
    // An index keeps its order under `=`, and not under `= any`.
    return names.length === 1 ? sql`${sql.ref(column)} = ${names[0]}` : sql`${sql.ref(column)} = any(${names})`;
  };
  const { caller, projects, agents, roles } = credential;
  if (has(credential, "ACT")) {
    const within = Object.entries({ project: projects, agent: agents, role: roles }).map(
      ([column, names]) => sql`(${sql.ref(column)} is null or ${among(column, names)})`,
    );
    return sql`(caller = ${caller} and ${sql.join(within, sql` and `)})`;
  }
  return sql`(${among("project", projects)} and ${among("agent", agents)} and ${among("role", roles)})`;
}
