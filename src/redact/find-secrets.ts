import { findArguments } from "./arguments.ts";
import { findNamed } from "./named.ts";
import { KEYWORDS } from "./names.ts";
import { findAfterPhrases, findInPlaces, findShapes } from "./shapes.ts";
import type { Span } from "./span.ts";

/** A secret that is known by what leads up to it has one of these there, and most text has none. */
const HINT = new RegExp(String.raw`${KEYWORDS}|bearer|curl |identified|securestring|=["']?[\w+/-]{32}`, "i");

/** Every supposed secret. They may overlap, and are in no order. */
export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (text.length < 8) return spans;
  findShapes(text, spans);
  if (HINT.test(text)) {
    findNamed(text, spans);
    findAfterPhrases(text, spans);
    findInPlaces(text, spans);
  }
  findArguments(text, spans);
  return spans;
}
