import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";

/** What a host sends its hook. */
export type Payload = {
  /** The host's session id. */
  conversation: string;
  cwd: string;
  subagent: { id: string; type: string } | undefined;
  /** A start that only shortens the conversation. */
  isCompaction: boolean;
  /** From a host that names the account in each payload. */
  identity?: { id: string } | { kind: string; secret: string } | undefined;
  /** The conversation that this one is a fork of, from a host that says so. */
  forkOf?: string | undefined;
  fields: JsonObject;
};

export type ToolCall = {
  name: string;
  input: Json;
  output?: Json;
  id?: string;
  cwd: string;
  isRemote: boolean;
  transcript?: string;
  /** SERVER/TOOL, from a host that says so apart from the name. */
  mcp?: string | undefined;
};

/** Well past the server's limit, since a tool's result is only digested. */
const MAX_BYTES = 64 * 2 ** 20;

export async function readFields(input: AsyncIterable<Buffer> | Buffer[]): Promise<JsonObject> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    size += chunk.length;
    if (size > MAX_BYTES) throw badInput(`is over ${MAX_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  // A host that borrows a hook may not get its payload through to it.
  if (size === 0) return {};
  let fields: unknown;
  try {
    fields = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
  } catch (error) {
    throw badInput(`is not JSON in UTF-8 (${messageOf(error)})`);
  }
  if (!isJsonObject(fields)) throw badInput("is not a JSON object");
  return fields;
}

export function optionalText(object: Json | undefined, field: string): string | undefined {
  const value = isJsonObject(object) ? object[field] : undefined;
  return typeof value === "string" ? value : undefined;
}

export function textIn(object: Json | undefined, field: string): string {
  const text = optionalText(object, field);
  if (text === undefined) throw badInput(`has no text for ${field}`);
  return text;
}

export function nameIn(object: Json | undefined, field: string): string {
  const name = textIn(object, field);
  if (name === "") throw badInput(`has an empty ${field}`);
  return name;
}

export function badInput(problem: string): ThroughlineError {
  return new ThroughlineError("BAD_USER_INPUT", `The hook's input ${problem}.`);
}
