import { sql } from "kysely";
import { expect, it } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { createTestDatabase } from "../support/database.ts";

it("opens DATABASE_URL", async () => {
  const store = await openStore({ databaseUrl: await createTestDatabase(), dataDir: "unused", log: console });
  const { rows } = await store.db.transaction().execute((db) => sql`select 1::int8 as n`.execute(db));
  expect(rows).toEqual([{ n: 1 }]);
  await store.close();
});
