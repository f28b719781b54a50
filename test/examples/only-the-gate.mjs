// Preloaded into an example. A connection to anything but the gate ends the process before it is made.
import { Socket } from "node:net";

const gate = new URL(process.env.THROUGHLINE_URL);
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [{ host, port }] = args.flat();
  if (host !== gate.hostname || String(port) !== gate.port) {
    console.error(`The example tried to reach ${host}:${port}.`);
    process.exit(99);
  }
  return connect.apply(this, args);
};
