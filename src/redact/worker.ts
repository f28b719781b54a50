// Redacts one value and ends. It answers null for one that holds no secret, which saves a copy.
import { parentPort, workerData } from "node:worker_threads";
import type { Json } from "../model/json.ts";
import { redact } from "./redact.ts";

const redacted = redact(workerData as Json);
parentPort?.postMessage(redacted.secrets.length === 0 ? null : redacted);
