import type { IncomingMessage } from "node:http";
import { messageOf } from "../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { badInput } from "../../model/limits.ts";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** The JSON object that a request carries. */
export async function readJsonBody(
  request: IncomingMessage,
  mostBytes: number,
  onRead?: (bytes: number) => void,
): Promise<JsonObject> {
  // A form on another site cannot send this type.
  if (!/^application\/(graphql\+)?json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw badInput("Send the request as JSON, with the header `Content-Type: application/json`.");
  }
  const bytes = await readBytes(request, mostBytes);
  onRead?.(bytes.length);
  let body: unknown;
  try {
    body = JSON.parse(decoder.decode(bytes));
  } catch (error) {
    throw badInput(`The request is not valid JSON in UTF-8: ${messageOf(error)}`.toWellFormed());
  }
  if (!isJsonObject(body))
    throw badInput("The request must be one JSON object. To ask many things at once, use authorizeMany.");
  return body;
}

/** The rest of a body that is too large is read and dropped, because a client hears no answer while it still writes. */
function readBytes(request: IncomingMessage, mostBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const refuse = (): void => {
      request.off("data", collect).resume();
      chunks.length = 0;
      reject(badInput(`The request is too large: the limit is ${mostBytes} bytes. Send a digest of the bulk instead.`));
    };
    const collect = (chunk: Buffer): void => {
      length += chunk.length;
      if (length > mostBytes) refuse();
      else chunks.push(chunk);
    };
    request.on("data", collect);
    request.on("end", () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks.splice(0))));
    const cutOff = (): void => reject(badInput("The request was cut off."));
    request.on("error", cutOff);
    // Its sender may have left while it waited for its turn.
    if (request.destroyed) cutOff();
    if (Number(request.headers["content-length"]) > mostBytes) refuse();
  });
}
