// The lines of an evidence file, and of the stream that a live check reads. docs/ledger-format.md describes them.
import { z } from "zod";

export const EVIDENCE_FORMAT = "throughline-evidence/1";
export const LIVE_FORMAT = "throughline-live/1";
export const SEAL_HEADING = "throughline evidence seal v1";

const count = z.int().min(0);
const proof = z.array(z.string()).max(64);

export const lineSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("header"),
    format: z.string(),
    partial: z.boolean(),
    /** What a partial file was asked to hold, and the limits of the credential that asked. */
    selection: z.record(z.string(), z.unknown()).optional(),
    exportedAt: z.string().optional(),
    exportedBy: z.string().optional(),
    policies: z.boolean(),
    checkpoint: z.string(),
    rotations: z.array(z.string()),
    extends: z.object({ size: count, proof }).optional(),
  }),
  z.object({ kind: z.literal("policy"), revision: z.string(), module: z.string(), settings: z.unknown() }),
  z.object({
    kind: z.literal("entry"),
    index: z.int(),
    /** In a partial file, how many entries come before it. */
    position: count.optional(),
    hash: z.string(),
    body: z.string(),
    salt: z.string().optional(),
    content: z.string().optional(),
    erased: z.literal(true).optional(),
    withheld: z.literal(true).optional(),
    proof: proof.optional(),
    /** In a live stream, the other columns that are stored with it. */
    stored: z.object({ hashes: z.string(), targets: z.array(z.string().nullable()).nullable() }).optional(),
  }),
  z.object({
    kind: z.literal("erasure"),
    index: count,
    body: z.string(),
    proof,
    checkpoint: z.string(),
    extends: proof,
  }),
  /** The rows whose index is among the entries just sent, as they were when the ledger had `size` entries. */
  z.object({
    kind: z.literal("rows"),
    size: count,
    tables: z.record(z.string(), z.array(z.looseObject({ index: z.number() }))),
  }),
  z.object({ kind: z.literal("fault"), message: z.string() }),
  z.object({
    kind: z.literal("end"),
    seal: z.string().optional(),
    checkpoint: z.string().optional(),
    rotations: z.array(z.string()).optional(),
  }),
]);

export type Line = z.infer<typeof lineSchema>;

export type LineOf<Kind extends Line["kind"]> = Extract<Line, { kind: Kind }>;

/** JSON and a line break. Some readers also break lines at the three characters that are escaped here. */
export function jsonLine(value: object): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(/[\u0085\u2028\u2029]/g, escaped)}\n`;
}

export function toBase64(bytes: Buffer): string {
  return bytes.toString("base64");
}

export function fromBase64(text: string): Buffer {
  return Buffer.from(text, "base64");
}
