// A closed-loop HTTP load generator. It shares the cores with what it measures, so it does as little as it can.
import { once } from "node:events";
import { connect } from "node:net";

export function httpRequest(url, value, headers = {}) {
  const { host, pathname } = new URL(url);
  const body = JSON.stringify(value);
  const fields = { host, "content-type": "application/json", "content-length": Buffer.byteLength(body), ...headers };
  const lines = Object.entries(fields).map(([name, text]) => `${name}: ${text}\r\n`);
  return Buffer.from(`POST ${pathname} HTTP/1.1\r\n${lines.join("")}\r\n${body}`);
}

/** One kept-alive connection. `send` resolves with the body of a 200 and rejects on anything else. */
async function openConnection(url) {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port, noDelay: true }).setEncoding("latin1");
  await once(socket, "connect");
  let [text, waiting] = ["", undefined];
  socket.on("error", (error) => waiting?.reject(error));
  socket.on("end", () => waiting?.reject(new Error("The server closed the connection.")));
  socket.on("data", (chunk) => {
    text += chunk;
    const body = completeBody(text);
    if (body === null) return;
    if (text.startsWith("HTTP/1.1 200")) waiting.resolve(body);
    else waiting.reject(new Error(text.slice(0, 600)));
    text = "";
  });
  const send = (request) =>
    new Promise((resolve, reject) => {
      waiting = { resolve, reject };
      socket.write(request);
    });
  return { send, close: () => socket.destroy() };
}

function completeBody(text) {
  const start = text.indexOf("\r\n\r\n") + 4;
  if (start < 4) return null;
  const length = /content-length: (\d+)/i.exec(text.slice(0, start))?.[1];
  if (length !== undefined) return text.length - start >= Number(length) ? text.slice(start) : null;
  return text.endsWith("\r\n0\r\n\r\n") ? text.slice(start - 2).replace(/\r\n[0-9a-f]+\r\n/g, "") : null;
}

/** `turn(send, n, connection)` makes one call or one cycle, checks its answers, and gives how many that counts for. */
export async function drive(url, turn, { connections, seconds }) {
  const open = await Promise.all(Array.from({ length: connections }, () => openConnection(url)));
  const latencies = [];
  let [turns, decisions] = [0, 0];
  const started = performance.now();
  try {
    await Promise.all(
      open.map(async ({ send }, connection) => {
        for (let before = performance.now(); before - started < seconds * 1000; ) {
          const made = await turn(send, turns++, connection);
          decisions += made;
          const after = performance.now();
          latencies.push(after - before);
          before = after;
        }
      }),
    );
  } finally {
    for (const { close } of open) close();
  }
  const elapsed = (performance.now() - started) / 1000;
  const sorted = Float64Array.from(latencies).sort();
  const at = (share) => sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
  return { decisions, rate: decisions / elapsed, p50: at(0.5), p99: at(0.99) };
}
