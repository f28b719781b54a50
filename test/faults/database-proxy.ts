import { once } from "node:events";
import { connect, createServer } from "node:net";

/** The step that a server's message takes. A batch that takes no lock commits with its one statement. */
function stepOf(message, inTransaction) {
  if (message.includes("for update")) return "lock";
  return message.includes(inTransaction ? "commit\0" : "update ledger_head") ? "commit" : "other";
}

/** Stands between one server and PostgreSQL, and can break their connection at a chosen step. */
export async function startDatabaseProxy(socketPath) {
  const sockets = new Set();
  let trap = null;
  const proxy = createServer((server) => {
    const database = connect(socketPath);
    let [onAnswer, inTransaction] = [null, false];
    const cut = () => [server, database].map((socket) => socket.destroy());
    for (const socket of [server, database]) {
      sockets.add(socket.on("error", cut).on("close", () => sockets.delete(socket) && cut()));
    }
    server.setNoDelay().on("data", (chunk) => {
      const sprung = trap?.step === stepOf(chunk, inTransaction) ? trap : null;
      if (sprung) trap = null;
      if (sprung?.when === "before") return sprung.act(cut);
      if (sprung) onAnswer = sprung.act;
      database.write(chunk);
    });
    database.on("data", (chunk) => {
      // An answer ends with ReadyForQuery, whose last byte is I outside a transaction.
      inTransaction = chunk.at(-1) !== "I".charCodeAt(0);
      onAnswer?.(cut);
      onAnswer = null;
      if (!server.destroyed) server.write(chunk);
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  /** Each of these resolves once it has happened. */
  const set = (step, when, act) =>
    new Promise((resolve) => {
      trap = { step, when, act: (cut) => resolve(act(cut)) };
    });
  return {
    port: proxy.address().port,
    cutBeforeCommit: () => set("commit", "before", (cut) => cut()),
    cutAfterCommit: () => set("commit", "after", (cut) => cut()),
    whenLocked: (act) => set("lock", "after", act),
    stop() {
      proxy.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
