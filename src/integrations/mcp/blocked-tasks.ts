import { randomUUID } from "node:crypto";
import {
  INVALID_PARAMS,
  type JSONRPCRequest,
  type JSONRPCResponse,
  RELATED_TASK_META_KEY,
} from "@modelcontextprotocol/client";
import { LRUCache } from "lru-cache";
import { errorResponse } from "./server-link.ts";

export type ToolError = { isError: true; content: [{ type: "text"; text: string }]; _meta: Record<string, unknown> };

/**
 * On revision 2025-11-25, a client that asks for a task reads only `task` in the answer, and fetches the result later.
 * So a call that did not run becomes a task of the proxy's own, which has ended.
 */
export type BlockedTasks = {
  create(result: ToolError): Record<string, unknown>;
  /** Undefined unless the request is about one of these tasks. */
  answer(request: JSONRPCRequest): JSONRPCResponse | undefined;
};

const MAX_TASKS = 1000;
const KEPT_MS = 60 * 60_000;

export function blockedTasks(): BlockedTasks {
  const kept = new LRUCache<string, { task: Record<string, unknown>; result: ToolError }>({
    max: MAX_TASKS,
    ttl: KEPT_MS,
  });
  return {
    create(result) {
      const [{ text }] = result.content;
      const [taskId, now] = [`throughline-${randomUUID()}`, new Date().toISOString()];
      // Not "failed", of which the official client shows neither the message nor the result.
      const task = {
        taskId,
        status: "completed",
        statusMessage: text,
        createdAt: now,
        lastUpdatedAt: now,
        ttl: KEPT_MS,
      };
      kept.set(taskId, { task, result });
      return { ...result, task, _meta: { ...result._meta, "io.modelcontextprotocol/model-immediate-response": text } };
    },
    answer({ id, method, params }) {
      const taskId = String(params?.taskId);
      const found = kept.get(taskId);
      if (found === undefined) return undefined;
      if (method === "tasks/get") return { jsonrpc: "2.0", id, result: found.task };
      if (method !== "tasks/result") return errorResponse(id, INVALID_PARAMS, "The task has already ended.");
      const _meta = { ...found.result._meta, [RELATED_TASK_META_KEY]: { taskId } };
      return { jsonrpc: "2.0", id, result: { ...found.result, _meta } };
    },
  };
}
