// Whose name a new key may bear. Its subject and its person stand on every vote that is cast with it.
import { forbidden, isUnlimited } from "../../identity/access.ts";
import { isInForce, toApiKey } from "../../identity/api-keys.ts";
import { conflict } from "../../model/errors.ts";
import type { ApiKey, Credential, Scope } from "../../model/principal.ts";
import type { Db } from "../../store/tables.ts";
import type { Gate } from "../gate.ts";

export const LIMITING_FIELDS = ["projects", "agents", "roles"] as const;

type NewKey = Scope & Pick<ApiKey, "subject" | "person">;

export function widerField(scope: Scope, than: Scope): (typeof LIMITING_FIELDS)[number] | undefined {
  return LIMITING_FIELDS.find((field) => {
    const limit = than[field];
    return limit !== null && !scope[field]?.every((name) => limit.includes(name));
  });
}

/** The person of the new key. One that names none takes its subject's, so that a rotation loses nobody. */
export async function holderOf(gate: Gate, db: Db, admin: Credential, key: NewKey): Promise<string | null> {
  const namesakes = await keysWith(db, "subject", key.subject);
  // An agent's key casts no vote, so agents that are nobody's may share a subject, as CI jobs do.
  const clashes = (other: ApiKey): boolean => !isAgents(key) || !isAgents(other) || other.person !== null;
  if (namesakes.some((other) => widerField(other, admin) && clashes(other))) {
    throw forbidden(`The subject ${key.subject} has had a key that is wider than your own. Choose another.`);
  }
  const held = namesakes.find((other) => other.person !== null && isInForce(other, gate.now()))?.person ?? null;
  if (held !== null && key.person !== null && key.person !== held) {
    throw conflict(`The subject ${key.subject} is another person's. Choose another, or revoke its keys first.`);
  }
  const person = key.person ?? held;
  if (person === null || person === admin.person || isAgents(key) || isUnlimited(admin)) return person;
  // An issuer's people are not all known here, so any name might be that of someone with wider rights.
  if (gate.issuers.namePeople || (await keysWith(db, "person", person)).some((other) => widerField(other, admin))) {
    throw forbidden(`${person} may have rights beyond your own, so their key takes an admin of all projects.`);
  }
  return person;
}

async function keysWith(db: Db, column: "subject" | "person", value: string): Promise<ApiKey[]> {
  return (await db.selectFrom("api_keys").selectAll().where(column, "=", value).execute()).map(toApiKey);
}

function isAgents({ permissions }: Scope): boolean {
  return permissions.includes("ACT");
}
