// Redacts each value that it is sent. It answers null for one that holds no secret, which saves a copy.
import { parentPort } from "node:worker_threads";
import type { Json } from "../model/json.ts";
import { redact } from "./redact.ts";

parentPort?.on("message", (value: Json) => {
  const redacted = redact(value);
  parentPort?.postMessage(redacted.secrets.length === 0 ? null : redacted);
});
