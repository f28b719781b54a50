import { once } from "node:events";
import { connect, createServer } from "node:net";

/** What a server sends to make a batch durable: a COMMIT, or the one statement of a batch that takes no lock. */
const COMMITS = /commit\0|update ledger_head/;
const LOCKS = /for update/;

/** Stands between one server and PostgreSQL, and can break their connection at a chosen step. */
export async function startDatabaseProxy(socketPath) {
  const sockets = new Set();
  let trap = null;
  const proxy = createServer((server) => {
    const database = connect(socketPath);
    let onAnswer = null;
    const cut = () => [server, database].map((socket) => socket.destroy());
    for (const socket of [server, database]) {
      sockets.add(socket.on("error", cut).on("close", () => sockets.delete(socket) && cut()));
    }
    server.setNoDelay().on("data", (chunk) => {
      const sprung = trap?.pattern.test(chunk.toString("latin1")) ? trap : null;
      if (sprung) trap = null;
      if (sprung?.when === "before") return sprung.act(cut);
      if (sprung) onAnswer = sprung.act;
      database.write(chunk);
    });
    database.on("data", (chunk) => {
      onAnswer?.(cut);
      onAnswer = null;
      if (!server.destroyed) server.write(chunk);
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  /** Each of these resolves once it has happened. */
  const set = (pattern, when, act) =>
    new Promise((resolve) => {
      trap = { pattern, when, act: (cut) => resolve(act(cut)) };
    });
  return {
    port: proxy.address().port,
    cutBeforeCommit: () => set(COMMITS, "before", (cut) => cut()),
    cutAfterCommit: () => set(COMMITS, "after", (cut) => cut()),
    whenLocked: (act) => set(LOCKS, "after", act),
    stop() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
