import { once } from "node:events";
import { createServer, connect as dial } from "node:net";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/store/connect.ts";
import { OFTEN } from "../../src/store/prepared.ts";
import { hasPostgres, startThrowawayCluster } from "../support/database.ts";

/** Greets a client with a process id of its own, as PgBouncer does. */
async function startPooler(socketPath) {
  const pooler = createServer((client) => {
    const database = dial(socketPath).on("error", () => client.destroy());
    client.on("error", () => database.destroy()).pipe(database);
    database.on("data", (chunk) => {
      const keyData = chunk.indexOf(Buffer.from("K\0\0\0\x0c"));
      if (keyData >= 0) chunk.writeInt32BE(1, keyData + 5);
      client.write(chunk);
    });
  });
  await once(pooler.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void pooler.close());
  return `postgres://throughline@127.0.0.1:${pooler.address().port}/postgres`;
}

test.skipIf(!hasPostgres)(
  "a marked statement is prepared once and not compiled, but a pooler's session is left alone",
  async () => {
    const cluster = await startThrowawayCluster({ fsync: "off" });
    onTestFinished(cluster.destroy);
    async function preparedAt(connectionString) {
      const db = connect({ connectionString, max: 1 });
      onTestFinished(() => db.destroy());
      for (const n of [1, 2]) {
        expect((await sql`${OFTEN} select ${n}::integer as n`.execute(db)).rows).toEqual([{ n }]);
        await sql`select ${n}::integer`.execute(db);
      }
      return (await sql`select count(*), current_setting('jit') as jit from pg_prepared_statements`.execute(db))
        .rows[0];
    }
    expect(await preparedAt(cluster.url)).toEqual({ count: 1, jit: "off" });
    expect(await preparedAt(await startPooler(cluster.socketPath))).toEqual({ count: 0, jit: "on" });
  },
);
