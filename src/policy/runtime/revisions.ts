// Stored revisions. The ledger names their bytes by digest, and every read checks the bytes against that name.
import { sql } from "kysely";
import { canonicalJson, digestOfBytes } from "../../model/digest.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Db, Tables } from "../../store/tables.ts";
import type { Settings } from "../settings.ts";
import { type Bundle, revisionOf } from "./policy.ts";

export type Revision = Tables["policy_revisions"];

export type Activation = Tables["policy_activations"];

/** The text of files, by their relative paths. */
export type Files = Record<string, string>;

/** The built-in Rego, the team's Rego, and the team's settings file as it was written. */
export type Sources = { builtIn: Files; team: Files; settings: string };

export function findRevision(db: Db, id: string): Promise<Revision | undefined> {
  return db.selectFrom("policy_revisions").selectAll().where("id", "=", id).executeTakeFirst();
}

/** The activation that is in force. Only a database on which no server has yet started has none. */
export function latestActivation(db: Db): Promise<Activation | undefined> {
  return db.selectFrom("policy_activations").selectAll().orderBy("index", "desc").limit(1).executeTakeFirst();
}

/** Null for a revision that was never stored. Throws if what is stored is not what the revision's digest names. */
export async function findBundle(db: Db, id: string): Promise<Bundle | null> {
  const revision = await findRevision(db, id);
  return revision ? readBundle(db, revision) : null;
}

export async function readBundle(db: Db, revision: Revision): Promise<Bundle> {
  const bundle = { module: await readBlob(db, revision, "module"), settings: await readSettings(db, revision) };
  if (revisionOf(bundle) !== revision.id) throw damaged(revision, "record");
  return bundle;
}

export async function readSettings(db: Db, revision: Revision): Promise<Settings> {
  return JSON.parse((await readBlob(db, revision, "settings")).toString()) as Settings;
}

export async function readSources(db: Db, revision: Revision): Promise<Sources> {
  return JSON.parse((await readBlob(db, revision, "sources")).toString()) as Sources;
}

/** Stores the bytes that an entry is about to name, and gives their digests. Storing them again mends a damaged copy. */
export async function storeBlobs(
  db: Db,
  { module, settings }: Bundle,
  sources: Sources,
): Promise<Pick<Revision, "module" | "settings" | "sources">> {
  async function store(bytes: Buffer): Promise<string> {
    const digest = digestOfBytes(bytes);
    await sql`insert into policy_blobs (digest, body) values (${digest}, ${bytes})
      on conflict (digest) do update set body = excluded.body where policy_blobs.body <> excluded.body`.execute(db);
    return digest;
  }
  return {
    module: await store(Buffer.from(module)),
    settings: await store(Buffer.from(canonicalJson(settings))),
    sources: await store(Buffer.from(canonicalJson(sources))),
  };
}

async function readBlob(db: Db, revision: Revision, part: "module" | "settings" | "sources"): Promise<Buffer> {
  const row = await db
    .selectFrom("policy_blobs")
    .select("body")
    .where("digest", "=", revision[part])
    .executeTakeFirst();
  if (!row || digestOfBytes(row.body) !== revision[part]) throw damaged(revision, part);
  return row.body;
}

function damaged({ id }: Revision, part: string): ThroughlineError {
  const remedy = "Publish it again, activate another, or restore a backup.";
  return new ThroughlineError("UNAVAILABLE", `Policy ${id} does not match its stored ${part}. ${remedy}`);
}
