// When each key and installation was last seen. Calls only note it in memory, and one write a minute keeps it all.
import { sql } from "kysely";
import { messageOf } from "../../model/errors.ts";
import type { Log } from "../../model/log.ts";
import { timestamp } from "../../model/time.ts";
import type { Db } from "../../store/tables.ts";

type Sighting = { keyId: string; header: string | undefined; at: number };

const FLUSH_MS = 60_000;
const MAX_UNWRITTEN = 20_000;
const MAX_HEADER_LENGTH = 2_048;
const MAX_INSTALLATIONS_PER_KEY = 1_000;

/** Short enough for a machine's and a host's name to share a row of an index. */
const NAME = /^[^\p{Cc}]{1,255}$/u;

export class Sightings {
  readonly #db: Db;
  readonly #log: Log;
  readonly #timer = setInterval(() => this.flush(), FLUSH_MS).unref();
  #unwritten = new Map<string, Sighting>();
  #writing = Promise.resolve();

  constructor(db: Db, log: Log) {
    this.#db = db;
    this.#log = log;
  }

  /** `given` is what a hook says of itself in its header. It is only the machine's word. */
  note(keyId: string, given: unknown, at: number): void {
    const isKept =
      typeof given === "string" && given.length <= MAX_HEADER_LENGTH && this.#unwritten.size < MAX_UNWRITTEN;
    const header = isKept ? given : undefined;
    this.#unwritten.set(header ? `${keyId} ${header}` : keyId, { keyId, header, at });
  }

  /** Never fails: what cannot be written is seen again with the next call. */
  flush(): Promise<void> {
    const sightings = [...this.#unwritten.values()].sort((one, other) => one.at - other.at);
    this.#unwritten = new Map();
    this.#writing = this.#writing
      .then(() => this.#write(sightings))
      .catch((error: unknown) => this.#log.warn({ cause: messageOf(error) }, "The keys' last uses were not saved."));
    return this.#writing;
  }

  stop(): Promise<void> {
    clearInterval(this.#timer);
    return this.flush();
  }

  async #write(sightings: Sighting[]): Promise<void> {
    if (sightings.length === 0) return;
    const uses = new Map(sightings.map(({ keyId, at }) => [keyId, { key_id: keyId, at: timestamp(at) }]));
    // In one order, so that two servers never wait for each other.
    await sql`insert into key_uses select * from json_populate_recordset(null::key_uses, ${JSON.stringify([...uses.values()])})
      order by key_id on conflict (key_id) do update set at = greatest(key_uses.at, excluded.at)`.execute(this.#db);

    const rows = new Map(
      sightings.flatMap(installationOf).map((row) => [`${row.key_id}\n${row.machine}\n${row.host}`, row]),
    );
    if (rows.size === 0) return;
    // An enrolled key has its machine's name already, and a laptop's own changes with the network.
    await sql`insert into installations (key_id, machine, host, agent, version, seen_at)
      select distinct on (1, 2, 3) key_id, coalesce(k.machine, seen.machine), host, agent, version, seen_at
      from json_populate_recordset(null::installations, ${JSON.stringify([...rows.values()])}) seen
        join api_keys k on k.id = key_id
      where (select count(*) from installations i where i.key_id = k.id) < ${MAX_INSTALLATIONS_PER_KEY}
      order by 1, 2, 3, seen_at desc
      on conflict (key_id, machine, host) do update
        set agent = excluded.agent, version = excluded.version, seen_at = excluded.seen_at
        where installations.seen_at < excluded.seen_at`.execute(this.#db);
  }
}

function installationOf({ keyId, header, at }: Sighting): Record<string, string>[] {
  const said = new URLSearchParams(header);
  const names = ["machine", "host", "agent", "version"].map((field) => [field, said.get(field) ?? ""] as const);
  if (!names.every(([, name]) => NAME.test(name))) return [];
  return [{ ...Object.fromEntries(names), key_id: keyId, seen_at: timestamp(at) }];
}
