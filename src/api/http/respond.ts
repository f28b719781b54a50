import type { ServerResponse } from "node:http";
import type { Log } from "../../model/log.ts";
import { httpStatusOf, publicError } from "../errors.ts";

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  const headers = { "content-type": "application/json; charset=utf-8", "content-length": Buffer.byteLength(body) };
  response.writeHead(status, headers).end(body);
}

/** Answers a request that is turned away whole, in the shape of a GraphQL error. */
export function sendError(response: ServerResponse, thrown: unknown, log: Log, requestId: string): void {
  const error = publicError(thrown, log, requestId);
  if (response.headersSent) return void response.destroy();
  const { code, retryAfterSeconds } = error.extensions;
  if (typeof retryAfterSeconds === "number") response.setHeader("retry-after", retryAfterSeconds);
  if (code === "UNAUTHENTICATED") response.setHeader("www-authenticate", "Bearer");
  sendJson(response, httpStatusOf(error), { errors: [error] });
}
