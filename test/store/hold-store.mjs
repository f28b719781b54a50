// A process to kill: opens the built store, adds a row, prints how many there are, and holds on until its input ends.
import { sql } from "kysely";
import { openStore } from "../../dist/src/store/open.js";

const { dataDir, engine, uid } = JSON.parse(process.argv[2]);
if (uid !== undefined) {
  process.setgroups([]);
  process.setgid(uid);
  process.setuid(uid);
}

try {
  const store = await openStore({ dataDir, engine, log: { info() {}, warn() {} } });
  await sql`create table if not exists starts (); insert into starts default values`.execute(store.db);
  const { rows } = await sql`select count(*) as starts from starts`.execute(store.db);
  console.log(JSON.stringify({ engine: store.engine, ...rows[0] }));
  process.stdin.on("end", store.close).resume();
} catch (error) {
  console.log(JSON.stringify({ error: error.message }));
}
