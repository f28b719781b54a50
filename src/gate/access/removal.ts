// Taking someone who has left out of the gate, in one commit.
import { type Expression, type SqlBool, sql } from "kysely";
import { requireUnlimited } from "../../identity/access.ts";
import { readEntry } from "../../ledger/read.ts";
import { conflict, notFound } from "../../model/errors.ts";
import { newId } from "../../model/ids.ts";
import { checkName } from "../../model/limits.ts";
import { isCaller, toName } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import type { Db } from "../../store/tables.ts";
import { MAX_CALLER_LENGTH } from "../approvals/freezes.ts";
import { commentOf, voterOf } from "../approvals/votes.ts";
import { commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { grantInForce, liveApprovals } from "../records.ts";

/** The ids of what was revoked. `known` is false for a name that the gate has no trace of, such as a misspelt one. */
export type Removal = { name: string; known: boolean; keys: string[]; standingGrants: string[]; approvals: string[] };

/** `given` is a person, or the caller of someone who has none. Their tokens are refused until they are restored. */
export function removePerson(
  gate: Gate,
  credential: Credential,
  given: string,
  comment?: string | null,
): Promise<Removal> {
  requireUnlimited(credential, "ADMIN");
  const name = toName(checkName("person", given, MAX_CALLER_LENGTH));
  const content = commentOf(comment);
  const { caller } = credential;
  return commitAs(gate, credential, async ({ db, now, append }, view) => {
    const callers = await callersOf(db, name);
    if (name === credential.person || callers.includes(caller)) {
      throw conflict("You would remove yourself. Have another admin do it.");
    }
    const theirs = (person: string, callerOf: string): Expression<SqlBool> =>
      sql`(${sql.raw(person)} = ${name} or (${sql.raw(person)} is null or ${isCaller(name)}) and ${sql.raw(callerOf)} = any(${callers}))`;
    const ids = (rows: { id: string }[]): string[] => rows.map(({ id }) => id);

    const keys = await db
      .selectFrom("api_keys")
      .select("id")
      .where(theirs("person", "'key:' || subject"))
      .where("revoked_at", "is", null)
      .execute();
    const grants = await db
      .selectFrom("standing_grants")
      .select("id")
      .where(grantInForce(now))
      .where(
        sql<boolean>`(${theirs("grantor ->> 'person'", "grantor ->> 'caller'")}
          or caller = any(${callers}) and remembered is distinct from 'APPROVER')`,
      )
      .execute();
    const voted = sql`select from votes v where approval_id = approvals.id and ${theirs("v.person", "v.caller")}`;
    const approvals = await liveApprovals(db, now)
      .where(sql<boolean>`(${theirs("person", "caller")} or exists (${voted}))`)
      .execute();
    const proposals = await db
      .selectFrom("policy_proposals")
      .select(["id", "index", "actor"])
      .where("expires_at", ">", timestamp(now))
      .where("index", ">", sql<number>`(select max(index) from policy_activations)`)
      .execute();

    if (!(await view.removed()).has(name)) {
      append({ type: "person.removed", removal: newId("rem"), name }, caller, content);
    }
    await db
      .deleteFrom("renewals")
      .where(sql<boolean>`key_id = any(${ids(keys)})`)
      .execute();
    // Otherwise a restore would revive a sign-in that the ledger shows as ended.
    await db
      .deleteFrom("sign_ins")
      .where(theirs("credential::json ->> 'person'", "credential::json ->> 'caller'"))
      .execute();
    for (const key of ids(keys)) append({ type: "key.revoked", key }, caller);
    for (const grant of ids(grants)) append({ type: "grant.revoked", grant }, caller, content);
    const voter = voterOf(credential, content);
    for (const approval of ids(approvals)) append({ type: "approval.revoked", approval, voter }, caller, content);
    for (const { id, index, actor } of proposals) {
      if (callers.includes(actor) || (await readEntry(db, index)).person === name) {
        append({ type: "policy.withdrawn", proposal: id }, caller, content);
      }
    }
    const revoked = { keys: ids(keys), standingGrants: ids(grants), approvals: ids(approvals) };
    const hasTrace = Object.values(revoked).some((list) => list.length > 0);
    return { name, known: hasTrace || (!isCaller(name) && callers.length > 0), ...revoked };
  });
}

/** Lets them sign in and hold keys again. Nothing that was revoked comes back. */
export function restorePerson(
  gate: Gate,
  credential: Credential,
  given: string,
  comment?: string | null,
): Promise<string> {
  requireUnlimited(credential, "ADMIN");
  const name = toName(checkName("person", given, MAX_CALLER_LENGTH));
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, append }) => {
    const removal = await db
      .selectFrom("removals")
      .select("id")
      .where("name", "=", name)
      .where("restored_at", "is", null)
      .executeTakeFirst();
    if (!removal) throw notFound("removed person", name);
    append({ type: "person.restored", removal: removal.id, name }, credential.caller, content);
    return name;
  });
}

/** A caller's keys and votes from before it had a person are that person's too, unless it has passed to another. */
async function callersOf(db: Db, name: string): Promise<string[]> {
  if (isCaller(name)) return [name];
  const { rows } = await sql<{ caller: string }>`
    select 'key:' || subject as caller from api_keys k where person = ${name} and not exists (
      select from api_keys later where later.subject = k.subject and later.index > k.index and later.person <> ${name})
    union select caller from known_people where person = ${name}`.execute(db);
  return rows.map(({ caller }) => caller);
}
