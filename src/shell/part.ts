import type { z } from "zod";
import type { fileSchema, partSchema } from "./part-schema.ts";

export type Part = z.infer<typeof partSchema>;

export type FileFacts = z.infer<typeof fileSchema>;

/** A doubt may quote half of a character, which a compiled policy cannot read. */
export function doubtful(action: string, target: string | undefined, doubt: string): Part {
  return { action, targets: target === undefined ? [] : [target], understood: false, doubt: doubt.toWellFormed() };
}
