// Text that is dense with names of secrets takes seconds a megabyte, so a long value gets a thread of its own.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Json } from "../model/json.ts";
import { packagePath } from "../model/package-root.ts";
import { type Redacted, redact } from "./redact.ts";

const MAX_LENGTH_IN_PLACE = 128 * 1024;
/** What a value costs beside its characters. */
const VALUE_LENGTH = 8;
const SPARE_MS = 10_000;

export function lengthOf(value: Json): number {
  if (typeof value === "string") return VALUE_LENGTH + value.length;
  let length = VALUE_LENGTH;
  if (typeof value !== "object" || value === null) return length;
  if (Array.isArray(value)) for (const item of value) length += lengthOf(item);
  else for (const key in value) length += key.length + lengthOf(value[key] as Json);
  return length;
}

/** `redact`, for a server. A short value is done before this returns. */
export function redactAside<T extends Json>(value: T): Redacted<T> | Promise<Redacted<T>> {
  return lengthOf(value) <= MAX_LENGTH_IN_PLACE ? redact(value) : inThread(value);
}

/** Starting a thread costs more than most values do, so the last one to finish stays a while. */
let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

function takeSpare(): Worker | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.timer);
  return taken?.worker;
}

async function inThread<T extends Json>(value: T): Promise<Redacted<T>> {
  const worker = takeSpare() ?? new Worker(packagePath("dist/src/redact/worker.js"), { execArgv: [] });
  worker.ref();
  worker.postMessage(value);
  const [redacted] = (await once(worker, "message")) as [Redacted<T> | null];
  worker.unref();
  const endSpare = (): void => void takeSpare()?.terminate();
  endSpare();
  spare = { worker, timer: setTimeout(endSpare, SPARE_MS).unref() };
  return redacted ?? { value, secrets: [] };
}
