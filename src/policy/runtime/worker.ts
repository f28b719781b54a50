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

/** What is used of OPA's WASM interface, version 1.2. */
type Abi = Record<"builtins" | "opa_json_dump" | "opa_eval", (...numbers: number[]) => number>;

// The SDK's ES entry point leaves out loadPolicySync.
const opa: typeof import("@open-policy-agent/opa-wasm") = createRequire(import.meta.url)("@open-policy-agent/opa-wasm");

const OUT_OF_MEMORY = /opa_malloc: failed|Maximum memory size exceeded/;
const ONE_RESULT = '[{"result":';
const PAGE_BYTES = 64 * 1024;
const PAGES_PER_MEGABYTE = 16;
/** A WASM memory never shrinks, so an instance that one large input has grown is let go. */
const KEEP_BYTES = 32 * 1024 * 1024;

const { module, data, megabytes, running } = workerData as WorkerSetup;
const port = parentPort as MessagePort;
let instance: LoadedPolicy | undefined;

function instantiate(): LoadedPolicy {
  const loaded = opa.loadPolicySync(module, { initial: PAGES_PER_MEGABYTE, maximum: megabytes * PAGES_PER_MEGABYTE });
  const functions = Object.keys(hostFunctionsOf(loaded));
  if (functions.length > 0) throw new Error(`it calls ${functions.sort().join(", ")}, which a policy cannot use`);
  const missing = Object.values(ENTRY_POINTS).find((name) => !Object.hasOwn(loaded.entrypoints, name));
  if (missing) throw new Error(`it lacks the entry point ${missing}`);
  loaded.setData(new TextEncoder().encode(data).buffer);
  return loaded;
}

/** The built-in functions that the module leaves to its host. The SDK lacks most, and its few differ from OPA's own. */
function hostFunctionsOf({ wasmInstance, mem }: LoadedPolicy): object {
  const exports = (wasmInstance as WebAssembly.Instance).exports as Abi;
  return JSON.parse(textAt(mem, exports.opa_json_dump(exports.builtins()))) as object;
}

/** Text in and text out. The SDK's own `evaluate` would copy the input and parse a result that is only passed on. */
function evaluate(loaded: LoadedPolicy, entryPoint: string, input: string): string {
  const { wasmInstance, mem, entrypoints, dataAddr, dataHeapPtr } = loaded;
  const length = Buffer.byteLength(input);
  const lacking = dataHeapPtr + length - mem.buffer.byteLength;
  if (lacking > 0) mem.grow(Math.ceil(lacking / PAGE_BYTES));
  Buffer.from(mem.buffer).write(input, dataHeapPtr, length);
  const { opa_eval } = (wasmInstance as WebAssembly.Instance).exports as Abi;
  return textAt(mem, opa_eval(0, entrypoints[entryPoint], dataAddr, dataHeapPtr, length, dataHeapPtr + length, 0));
}

function textAt({ buffer }: WebAssembly.Memory, start: number): string {
  const memory = Buffer.from(buffer);
  return memory.toString("utf8", start, memory.indexOf(0, start));
}

function answer([id, entryPoint, input]: WorkerQuery): WorkerAnswer {
  Atomics.store(running, 0, id);
  try {
    instance ??= instantiate();
    const results = evaluate(instance, entryPoint, input);
    if (instance.mem.buffer.byteLength > KEEP_BYTES) instance = undefined;
    return results.startsWith(ONE_RESULT)
      ? { id, result: results.slice(ONE_RESULT.length, -"}]".length) }
      : { id, error: "it returned nothing" };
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
