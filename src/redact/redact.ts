import type { Json, JsonObject } from "../model/json.ts";
import { findSecrets, type Span, secretUnder } from "./find-secrets.ts";

/** A copy of `value` with its secrets replaced by visible markers, and the strings that were replaced. */
export function redact<T extends Json>(value: T): { value: T; secrets: string[] } {
  const secrets: string[] = [];
  return { value: redactValue(value, secrets) as T, secrets };
}

/** A redacted value with a plain word for each marker, which is nearer to what a shell was really given. */
export function withPlainMarkers<T extends Json>(value: T): T {
  return JSON.parse(JSON.stringify(value).replace(/\[REDACTED:[\w-]+\]/g, "REDACTED")) as T;
}

/** Whatever holds no secret is returned as it is, so ordinary input is not copied. */
function redactValue(value: Json, secrets: string[]): Json {
  if (typeof value === "string") return mark(value, findSecrets(value), secrets);
  if (typeof value !== "object" || value === null) return value;
  const before = secrets.length;
  const copy = Array.isArray(value) ? value.map((item) => redactValue(item, secrets)) : redactObject(value, secrets);
  return secrets.length === before ? value : copy;
}

function redactObject(object: JsonObject, secrets: string[]): JsonObject {
  const before = secrets.length;
  const entries = Object.entries(object).map(([key, value], index): [string, Json] => {
    const marked = mark(key, findSecrets(key), secrets);
    const span = typeof value === "string" ? secretUnder(key, value) : undefined;
    const spans = span === undefined ? undefined : [...findSecrets(value as string), span];
    // Two keys that differ only in their secrets must stay two keys.
    return [
      marked === key ? key : `${marked}#${index}`,
      spans === undefined ? redactValue(value, secrets) : mark(value as string, spans, secrets),
    ];
  });
  return secrets.length === before ? object : Object.fromEntries(entries);
}

function mark(text: string, spans: Span[], secrets: string[]): string {
  if (spans.length === 0) return text;
  let marked = "";
  let position = 0;
  for (const { start, end, kind } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= position) continue;
    secrets.push(text.slice(start, end));
    if (start >= position) marked += `${text.slice(position, start)}[REDACTED:${kind}]`;
    position = end;
  }
  return marked + text.slice(position);
}
