import type { IncomingMessage } from "node:http";
import type { Gate } from "../../gate/gate.ts";
import { authenticateRequest } from "../http/session-cookie.ts";

/** An open connection takes more than this by itself, so such a body is not counted and never waits. */
const MAX_UNCOUNTED_BYTES = 16 * 1024;

/** No caller has an empty name. All who show no valid credential have one share between them. */
const NOBODY = "";

/**
 * Runs `answer` once the request's body fits among those in flight. Until then it stays unread, and its sender waits.
 * `answer` tells the body's real size when it knows it.
 */
export function withinBytes(
  gate: Gate,
  request: IncomingMessage,
  answer: (onRead?: (bytes: number) => void) => Promise<void>,
): Promise<void> {
  const { requestBytes } = gate.limits;
  const { "content-length": length = 0, "transfer-encoding": encoding } = request.headers;
  const bytes = encoding === undefined ? Number(length) : requestBytes;
  // One that is too large is refused unread.
  if (bytes <= MAX_UNCOUNTED_BYTES || bytes > requestBytes) return answer();
  return callerOf(gate, request).then((caller) =>
    gate.shares.bytes.run(caller, bytes, (hold) => answer((read) => hold(read <= MAX_UNCOUNTED_BYTES ? 0 : read))),
  );
}

/** Admission says what is wrong with a credential, if the request needs one. */
function callerOf(gate: Gate, request: IncomingMessage): Promise<string> {
  return authenticateRequest(gate, gate.views.current(), request).then(
    ({ caller }) => caller,
    () => NOBODY,
  );
}
