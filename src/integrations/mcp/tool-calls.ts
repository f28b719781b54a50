import {
  INVALID_PARAMS,
  isInputRequiredResult,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from "@modelcontextprotocol/client";
import { type AgentSession, type Approval, NotAllowedError, type Permit, type Report } from "../../client/index.ts";
import { mcpIntent, RECEIPT_META_KEY } from "../../client/mcp-call.ts";
import { digestOf } from "../../model/digest.ts";
import { messageOf } from "../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import type { BlockedTasks, ToolError } from "./blocked-tasks.ts";
import type { Progress } from "./progress.ts";
import { deferred, errorResponse, isStateless, type Reply, type ServerLink } from "./server-link.ts";
import type { Upstream } from "./upstream.ts";

/** One request of the client's that is still open. */
export type OpenRequest = {
  request: JSONRPCRequest;
  /** Aborts when the client cancels or leaves. */
  signal: AbortSignal;
  progress: Progress;
  /** Sends the request to the server, and its answer to the client. */
  forward(request: JSONRPCRequest): ReturnType<ServerLink["request"]>;
  answer(response: JSONRPCResponse): void;
};

export type ToolGateOptions = {
  session(): Promise<AgentSession>;
  server: Pick<Upstream, "name" | "identity">;
  reach: ServerLink["reach"];
  tasks: BlockedTasks;
  waitMs: number;
  log(message: string): void;
};

class ServerDownError extends Error {}

/** How long a call that asked its user for input stays open for the answer. */
const INPUT_WAIT_MS = 10 * 60_000;

/** Returns the handler of `tools/call`, which resolves once the result is recorded. */
export function toolGate(options: ToolGateOptions, closing: AbortSignal): (call: OpenRequest) => Promise<void> {
  const { server, reach, tasks, waitMs, log } = options;
  const awaitingInput = new Set<{ key: string; resume(call: OpenRequest): void }>();

  /**
   * From revision 2026-07-28, a tool that needs input ends its request, and the client repeats the call with the
   * input and the server's state. That is still one run, so each such result lets exactly one repeat through.
   */
  async function run(first: OpenRequest, { operation, receipt }: Permit): Promise<Report> {
    const proof = { [RECEIPT_META_KEY]: { token: receipt.token, snapshot: operation.snapshot } };
    for (let call: OpenRequest | undefined = first; call !== undefined; ) {
      const given = call.request.params;
      const params = { ...given, ...(operation.params as JsonObject), _meta: { ...given?._meta, ...proof } };
      const reply: Reply | undefined = await call.forward({ ...call.request, params });
      if (reply === undefined) return { result: "UNKNOWN", evidence: { cancelled: true } };
      const result: unknown = "result" in reply.response ? reply.response.result : undefined;
      if (!isInputRequiredResult(result)) return reportOf(reply);
      call = await repeatOf(keyOf({ ...params, requestState: result.requestState }));
    }
    return { result: "UNKNOWN", evidence: { inputRequired: true } };
  }

  async function repeatOf(key: string): Promise<OpenRequest | undefined> {
    if (closing.aborted) return undefined;
    const { promise, resolve } = deferred<OpenRequest | undefined>();
    const entry = { key, resume: resolve };
    const giveUp = (): void => resolve(undefined);
    const timer = setTimeout(giveUp, INPUT_WAIT_MS);
    closing.addEventListener("abort", giveUp);
    awaitingInput.add(entry);
    const call = await promise;
    awaitingInput.delete(entry);
    clearTimeout(timer);
    closing.removeEventListener("abort", giveUp);
    return call;
  }

  function resumed(call: OpenRequest): boolean {
    const { params = {} } = call.request;
    if (params.inputResponses === undefined && params.requestState === undefined) return false;
    const key = keyOf(params);
    const entry = [...awaitingInput].find((each) => each.key === key);
    entry?.resume(call);
    return entry !== undefined && awaitingInput.delete(entry);
  }

  return async (call) => {
    const { request, signal, progress } = call;
    const problem = problemWith(request);
    if (problem !== undefined) return call.answer(errorResponse(request.id, INVALID_PARAMS, problem));
    const target = `${server.name}/${request.params?.name}`;
    try {
      if (resumed(call)) return;
      await (await options.session()).guard(
        // Before each question to the gate, so that no approval is spent on a server that is not there.
        async () => {
          await reach?.(request).catch((cause: unknown) => {
            throw new ServerDownError(messageOf(cause), { cause });
          });
          return mcpIntent(server.name, request.params ?? {}, server.identity);
        },
        (permit) => {
          progress.stop();
          return run(call, permit);
        },
        {
          signal,
          waitMs,
          name: target,
          report: (report) => report,
          onPending({ url }) {
            log(`${target} needs a person's approval: ${url}`);
            progress.start(`Waiting for a person's approval: ${url}`);
          },
          onRecordError: (error) => log(`The result of ${target} was not recorded: ${messageOf(error)}`),
        },
      );
    } catch (error) {
      if (!(error instanceof NotAllowedError || signal.aborted)) log(messageOf(error));
      const result = notRun(error);
      const asksForTask = isJsonObject(request.params?.task);
      call.answer({
        jsonrpc: "2.0",
        id: request.id,
        result: isStateless(request)
          ? { resultType: "complete", ...result }
          : asksForTask
            ? tasks.create(result)
            : result,
      });
    } finally {
      progress.stop();
    }
  };
}

function problemWith({ params = {} }: JSONRPCRequest): string | undefined {
  if (typeof params.name !== "string" || params.name === "") return "tools/call needs the tool's name.";
  if (params.arguments != null && !isJsonObject(params.arguments)) return "A tool's arguments must be an object.";
  // Some JSON decoders match keys in any case, and would read "Arguments" in place of what was authorised.
  const twin = Object.keys(params).find((key) => /^(name|arguments)$/iu.test(key) && !/^(name|arguments)$/.test(key));
  return twin === undefined ? undefined : `tools/call has no parameter "${twin}".`;
}

function keyOf({ name, arguments: given, requestState }: Record<string, unknown>): string {
  return digestOf([name, given ?? {}, requestState]);
}

/** The tool's output stays out of the ledger: it may be large, and is often the content of a file. */
function reportOf({ response, lost }: Reply): Report {
  if ("error" in response) return { result: lost ? "UNKNOWN" : "FAILED", evidence: { errorCode: response.error.code } };
  const { isError, task, resultType } = response.result;
  // A task goes on after its request is answered.
  if (task !== undefined || resultType === "task") return { result: "UNKNOWN", evidence: { task: true } };
  return { result: isError === true ? "FAILED" : "SUCCEEDED" };
}

/** A tool's error and not the protocol's, because only that kind is shown to the model. */
function notRun(error: unknown): ToolError {
  const { why, ...outcome } = outcomeOf(error);
  return {
    isError: true,
    content: [{ type: "text", text: `Throughline did not run this tool. ${why}` }],
    _meta: { "throughline/outcome": outcome },
  };
}

function outcomeOf(error: unknown): { code: string; approval: Approval | null; why: string } {
  if (error instanceof NotAllowedError) return { code: error.code, approval: error.approval, why: error.message };
  const [code, why] =
    error instanceof ServerDownError
      ? ["SERVER_DOWN", "Its server could not be reached. No approval was spent, so repeat the call later."]
      : ["GATE_FAILED", "The gate could not be asked. Nobody refused the call."];
  return { code, approval: null, why: `${why}\n${messageOf(error)}` };
}
