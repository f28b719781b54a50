import { Worker } from "node:worker_threads";
import { messageOf } from "../../model/errors.ts";
import type { Limits } from "../../model/limits.ts";
import { packagePath } from "../../model/package-root.ts";
import type { WorkerAnswer, WorkerQuery, WorkerSetup } from "./worker.ts";

/** The policy threw, ran out of time or memory, or returned nothing or the wrong shape. */
export class PolicyError extends Error {
  override readonly name: string = "PolicyError";
}

export type PolicyLimits = Pick<Limits, "policyMilliseconds" | "policyMegabytes">;

type Waiting = { query: WorkerQuery; resolve(result: string): void; reject(error: PolicyError): void };

/** Few enough that the first answers are put to use while later ones are worked out. */
const QUESTIONS_A_MESSAGE = 8;
const WATCH_MS = 100;
const IDLE_MS = 10 * 60_000;
const LAST_ID = 2 ** 31 - 1;

/** Evaluates one module in a worker thread, which starts on demand and is replaced when an evaluation runs away. */
export class Runner {
  readonly #setup: Omit<WorkerSetup, "running">;
  readonly #limitMs: number;
  readonly #waiting = new Map<number, Waiting>();
  #unsent: WorkerQuery[] = [];
  #lastId = 0;
  #idleLimitMs = IDLE_MS;
  #thread: { worker: Worker; watchdog: NodeJS.Timeout } | undefined;

  constructor(module: WebAssembly.Module, data: object, limits: PolicyLimits) {
    this.#setup = { module, data: JSON.stringify(data), megabytes: limits.policyMegabytes };
    this.#limitMs = limits.policyMilliseconds;
  }

  /** Takes the input as JSON text, and gives the result the same way. */
  evaluate(entryPoint: string, input: string): Promise<string> {
    this.#lastId = (this.#lastId % LAST_ID) + 1;
    const query: WorkerQuery = [this.#lastId, entryPoint, input];
    return new Promise((resolve, reject) => {
      this.#waiting.set(query[0], { query, resolve, reject });
      const unsent = this.#unsent.push(query);
      if (unsent === 1) setImmediate(() => this.#send());
      else if (unsent === QUESTIONS_A_MESSAGE) this.#send();
    });
  }

  /** From now on the thread ends as soon as it is idle. */
  release(): void {
    this.#idleLimitMs = WATCH_MS;
  }

  /** Ends the thread. A later evaluation starts another. */
  stop(): void {
    this.#endThread();
    for (const id of this.#waiting.keys()) this.#settle({ id, error: "it was stopped" });
  }

  #send(): void {
    const queries = this.#unsent.splice(0);
    if (queries.length === 0) return;
    this.#thread ??= this.#startThread();
    this.#thread.worker.ref();
    while (queries.length > 0) this.#thread.worker.postMessage(queries.splice(0, QUESTIONS_A_MESSAGE));
  }

  #settle(answer: WorkerAnswer): void {
    const waiting = this.#waiting.get(answer.id);
    this.#waiting.delete(answer.id);
    if ("error" in answer) waiting?.reject(new PolicyError(answer.error));
    else waiting?.resolve(answer.result);
  }

  #startThread(): { worker: Worker; watchdog: NodeJS.Timeout } {
    const running = new Int32Array(new SharedArrayBuffer(4));
    const worker = new Worker(packagePath("dist/src/policy/runtime/worker.js"), {
      workerData: { ...this.#setup, running },
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    let [watched, stuckMs, idleMs] = [0, 0, 0];
    worker.on("message", (answers: WorkerAnswer[]) => {
      idleMs = 0;
      for (const answer of answers) this.#settle(answer);
      if (this.#waiting.size === 0) worker.unref();
    });
    worker.on("error", (error) => {
      if (this.#thread?.worker !== worker) return;
      const culprit = Atomics.load(running, 0);
      this.#restartWithout(culprit === 0 ? [...this.#waiting.keys()] : [culprit], messageOf(error));
    });
    // Ticks are counted, not the clock read, so that a paused process does not take its own pause for a runaway.
    const watchdog = setInterval(() => {
      const id = Atomics.load(running, 0);
      stuckMs = id !== 0 && id === watched ? stuckMs + WATCH_MS : 0;
      idleMs = this.#waiting.size === 0 ? idleMs + WATCH_MS : 0;
      watched = id;
      if (stuckMs >= this.#limitMs) this.#restartWithout([id], `it ran for more than ${this.#limitMs} ms`);
      else if (idleMs >= this.#idleLimitMs) this.#endThread();
    }, WATCH_MS).unref();
    return { worker, watchdog };
  }

  #restartWithout(culprits: number[], error: string): void {
    this.#endThread();
    for (const id of culprits) this.#settle({ id, error });
    this.#unsent = [...this.#waiting.values()].map(({ query }) => query);
    this.#send();
  }

  #endThread(): void {
    clearInterval(this.#thread?.watchdog);
    void this.#thread?.worker.terminate();
    this.#thread = undefined;
  }
}
