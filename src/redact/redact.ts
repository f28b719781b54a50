import type { Json, JsonObject } from "../model/json.ts";
import type { Effort } from "../shell/findings.ts";
import { isSpent } from "../shell/syntax/read-shell.ts";
import { confirmed } from "./confirm.ts";
import { findSecrets } from "./find-secrets.ts";
import { secretUnder } from "./named.ts";
import { disjoint, type Span } from "./span.ts";

/** Where a value lies. All text under a snapshot's `files` and `tasks` is commands, whatever its key is called. */
type Place = "data" | "snapshot" | "commands";

export type Redacted<T> = { value: T; secrets: string[] };

type Redaction = { secrets: string[]; readings: number; effort: Effort };

/** Past these, or past the effort that one reading may take, later commands are redacted as plain text. */
const MAX_READINGS = 16;

/** A copy of `value` with its secrets replaced by visible markers, and the strings that were replaced. */
export function redact<T extends Json>(value: T): Redacted<T> {
  const redaction: Redaction = { secrets: [], readings: 0, effort: { steps: 0 } };
  return { value: redactValue(value, "data", redaction) as T, secrets: redaction.secrets };
}

/** A redacted value with a plain word for each marker, which is nearer to what a shell was really given. */
export function withPlainMarkers<T extends Json>(value: T): T {
  return JSON.parse(JSON.stringify(value).replace(/\[REDACTED:[\w-]+\]/g, "REDACTED")) as T;
}

/** Whatever holds no secret is returned as it is, so ordinary input is not copied. `name` is what it goes by. */
function redactValue(value: Json, place: Place, redaction: Redaction, name?: Json): Json {
  if (typeof value === "string") return redactText(value, place, redaction, name);
  if (typeof value !== "object" || value === null) return value;
  const before = redaction.secrets.length;
  const copy = Array.isArray(value)
    ? value.map((item, index) => redactValue(item, place, redaction, optionOf(value[index - 1])))
    : redactObject(value, place, redaction);
  return redaction.secrets.length === before ? value : copy;
}

/** In a list of arguments, an option names the next. */
function optionOf(item: Json | undefined): string | undefined {
  return typeof item === "string" && /^--[\w-]+$/.test(item) ? item : undefined;
}

function redactObject(object: JsonObject, place: Place, redaction: Redaction): JsonObject {
  const before = redaction.secrets.length;
  const entries = Object.entries(object).map(([key, value], index): [string, Json] => {
    const marked = redactText(key, "data", redaction);
    const name = key === "value" ? (object.name ?? object.key) : key;
    // Two keys that differ only in their secrets must stay two keys.
    return [
      marked === key ? key : `${marked}#${index}`,
      redactValue(value, placeOf(key, value, place), redaction, name),
    ];
  });
  return redaction.secrets.length === before ? object : Object.fromEntries(entries);
}

function placeOf(key: string, value: Json, outer: Place): Place {
  if (outer === "commands" || (outer === "snapshot" && (key === "files" || key === "tasks"))) return "commands";
  if (key === "command" && typeof value === "string") return "commands";
  return key === "snapshot" ? "snapshot" : "data";
}

function redactText(text: string, place: Place, redaction: Redaction, name?: Json): string {
  let spans = findSecrets(text);
  if (place !== "commands") {
    const named = typeof name === "string" ? secretUnder(name, text) : undefined;
    if (named) spans.push(named);
  } else if (
    spans.some(({ certain }) => !certain) &&
    redaction.readings++ < MAX_READINGS &&
    !isSpent(redaction.effort)
  ) {
    spans = confirmed(text, spans, redaction.effort);
  }
  return spans.length === 0 ? text : mark(text, spans, redaction.secrets);
}

function mark(text: string, spans: Span[], secrets: string[]): string {
  let marked = "";
  let position = 0;
  for (const { start, end, kind } of disjoint(spans)) {
    if (end === start) continue;
    secrets.push(text.slice(start, end));
    marked += `${text.slice(position, start)}[REDACTED:${kind}]`;
    position = end;
  }
  return marked + text.slice(position);
}
