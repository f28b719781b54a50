// Runs one policy module, in a thread of its own so that it can be stopped.
import { createRequire } from "node:module";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { LoadedPolicy } from "@open-policy-agent/opa-wasm";
import { messageOf } from "../../model/errors.ts";
import { ENTRY_POINTS } from "./entry-points.ts";

export type WorkerSetup = {
  module: WebAssembly.Module;
  data: string;
  megabytes: number;
  /** Holds the id of the evaluation that is running, or 0. */
  running: Int32Array;
};

export type WorkerQuery = [id: number, entryPoint: string, input: string];

export type WorkerAnswer = { id: number; result: string } | { id: number; error: string };

// The SDK's ES entry point leaves out loadPolicySync.
const opa: typeof import("@open-policy-agent/opa-wasm") = createRequire(import.meta.url)("@open-policy-agent/opa-wasm");

const OUT_OF_MEMORY = /opa_malloc: failed|Maximum memory size exceeded/;
const PAGES_PER_MEGABYTE = 16;
/** A WASM memory never shrinks, so an instance that one large input has grown is let go. */
const KEEP_BYTES = 32 * 1024 * 1024;

const { module, data, megabytes, running } = workerData as WorkerSetup;
const port = parentPort as MessagePort;
const encoder = new TextEncoder();
let instance: LoadedPolicy | undefined;

function instantiate(): LoadedPolicy {
  const loaded = opa.loadPolicySync(module, { initial: PAGES_PER_MEGABYTE, maximum: megabytes * PAGES_PER_MEGABYTE });
  const functions = Object.keys(hostFunctionsOf(loaded));
  if (functions.length > 0) throw new Error(`it calls ${functions.sort().join(", ")}, which a policy cannot use`);
  const missing = Object.values(ENTRY_POINTS).find((name) => !Object.hasOwn(loaded.entrypoints, name));
  if (missing) throw new Error(`it lacks the entry point ${missing}`);
  loaded.setData(encoder.encode(data).buffer);
  return loaded;
}

/** The built-in functions that the module leaves to its host. The SDK lacks most, and its few differ from OPA's own. */
function hostFunctionsOf({ wasmInstance, mem }: LoadedPolicy): object {
  const exports = (wasmInstance as WebAssembly.Instance).exports as {
    builtins(): number;
    opa_json_dump(value: number): number;
  };
  const start = exports.opa_json_dump(exports.builtins());
  const memory = Buffer.from(mem.buffer);
  return JSON.parse(memory.toString("utf8", start, memory.indexOf(0, start))) as object;
}

function answer([id, entryPoint, input]: WorkerQuery): WorkerAnswer {
  Atomics.store(running, 0, id);
  try {
    instance ??= instantiate();
    const [only] = instance.evaluate(encoder.encode(input).buffer, entryPoint) as { result: unknown }[];
    if (instance.mem.buffer.byteLength > KEEP_BYTES) instance = undefined;
    return only === undefined ? { id, error: "it returned nothing" } : { id, result: JSON.stringify(only.result) };
  } catch (thrown) {
    // Aborted evaluations leave an instance's stack in disorder. The SDK throws strings and plain objects too.
    instance = undefined;
    const error = messageOf((thrown as { message?: unknown } | null)?.message ?? thrown);
    return { id, error: OUT_OF_MEMORY.test(error) ? `it needed more than ${megabytes} MB` : error };
  } finally {
    Atomics.store(running, 0, 0);
  }
}

port.on("message", (queries: WorkerQuery[]) => port.postMessage(queries.map(answer)));
