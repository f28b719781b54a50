import type { Json } from "../model/json.ts";

const TOKEN = /\btl_[\w-]{43}(?![\w-])/g;

/** A copy of `value` with its secrets replaced by visible markers, and the strings that were replaced. */
export function redact<T extends Json>(value: T): { value: T; secrets: string[] } {
  const secrets: string[] = [];
  const text = JSON.stringify(value).replace(TOKEN, (secret) => {
    secrets.push(secret);
    return "[REDACTED:throughline-key]";
  });
  return { value: secrets.length === 0 ? value : (JSON.parse(text) as T), secrets };
}
