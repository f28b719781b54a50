import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

/** Messages of PostgreSQL's wire protocol, or the word to shut down. */
export type WorkerRequest = Uint8Array | "close";
/** One answer for each request, after an empty one that says the database is ready. A string is why the thread ends. */
export type Reply = Uint8Array | string;

const UPKEEP_INTERVAL_MS = 60_000;

const port = parentPort as MessagePort;
const reply = (message: Reply): void => port.postMessage(message);

const database = await PGlite.create(workerData as string, {
  // Text sorts as it does in a private cluster.
  initDbStartParams: ["--locale=C"],
  // Lesser messages may quote what an agent sent, which must never be read as a fatal error.
  startParams: [...PGlite.defaultStartParams, "-c", "log_min_messages=fatal"],
  onStderr: endOnFatalError,
});
let upkeepDue = performance.now() + UPKEEP_INTERVAL_MS;
reply(new Uint8Array());

for await (const [request] of on(port, "message") as AsyncIterable<[WorkerRequest]>) {
  if (request === "close") break;
  // Only a startup packet begins with a zero. The last connection may have ended in the middle of a transaction.
  if (request[0] === 0) await resetSession();
  reply(await exchange(request));
  if (performance.now() > upkeepDue && !database.isInTransaction()) await upkeep();
}
await database.close();
process.exit();

/** PGlite would carry on after such an error, in a state that PostgreSQL has declared unsound. */
function endOnFatalError(line: string): boolean {
  const cause = /\b(?:FATAL|PANIC): +(.*)/.exec(line)?.[1];
  if (cause === undefined) return false;
  reply(cause);
  process.exit(1);
}

async function resetSession(): Promise<void> {
  await database.exec("rollback");
  await database.exec("discard all");
}

async function exchange(request: Uint8Array): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  await database.execProtocolRawStream(request, { onRawData: (bytes) => chunks.push(bytes.slice()) });
  return Buffer.concat(chunks);
}

/** PGlite has no background processes. Left alone, its write-ahead log grows for ever and its plans go stale. */
async function upkeep(): Promise<void> {
  const { rows } = await database.query<{ name: string }>(`
    select oid::regclass::text as name from pg_class
    where relkind = 'r' and relnamespace = 'public'::regnamespace and pg_relation_size(oid) / 8192 > relpages * 1.2 + 8
  `);
  for (const { name } of rows) await database.exec(`vacuum analyze ${name}`);
  await database.exec("checkpoint");
  upkeepDue = performance.now() + UPKEEP_INTERVAL_MS;
}
