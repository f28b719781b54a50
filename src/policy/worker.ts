// Runs one policy module, in a thread of its own so that it can be stopped.
import { createRequire } from "node:module";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { LoadedPolicy } from "@open-policy-agent/opa-wasm";
import { messageOf } from "../model/errors.ts";

export type WorkerSetup = {
  module: WebAssembly.Module;
  data: string;
  megabytes: number;
  /** Holds the id of the evaluation that is running, or 0. */
  running: Int32Array;
};

export type Question = [id: number, entryPoint: string, input: string];

export type Answer = { id: number; result: string } | { id: number; error: string };

// The SDK's ES entry point leaves out loadPolicySync.
const opa: typeof import("@open-policy-agent/opa-wasm") = createRequire(import.meta.url)("@open-policy-agent/opa-wasm");

const PAGES_PER_MEGABYTE = 16;
/** A WASM memory never shrinks, so an instance that one large input has grown is let go. */
const KEEP_BYTES = 32 * 1024 * 1024;

const { module, data, megabytes, running } = workerData as WorkerSetup;
const port = parentPort as MessagePort;
const encoder = new TextEncoder();
let instance: LoadedPolicy | undefined;

function instantiate(): LoadedPolicy {
  const loaded = opa.loadPolicySync(module, { initial: PAGES_PER_MEGABYTE, maximum: megabytes * PAGES_PER_MEGABYTE });
  loaded.setData(encoder.encode(data).buffer);
  return loaded;
}

function answer([id, entryPoint, input]: Question): Answer {
  Atomics.store(running, 0, id);
  try {
    instance ??= instantiate();
    const [only] = instance.evaluate(encoder.encode(input).buffer, entryPoint) as { result: unknown }[];
    if (instance.mem.buffer.byteLength > KEEP_BYTES) instance = undefined;
    return only === undefined ? { id, error: "it returned nothing" } : { id, result: JSON.stringify(only.result) };
  } catch (thrown) {
    // Aborted evaluations leave an instance's stack in disorder. The SDK throws strings and plain objects too.
    instance = undefined;
    return { id, error: messageOf((thrown as { message?: unknown } | null)?.message ?? thrown) };
  } finally {
    Atomics.store(running, 0, 0);
  }
}

port.on("message", (questions: Question[]) => port.postMessage(questions.map(answer)));
