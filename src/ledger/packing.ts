// Content is stored deflated against a dictionary of what most contents say. Its digest is of the text, so packing is
// no part of the ledger's format, and each row can still be erased alone.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DICTIONARY } from "./dictionary.ts";

/** A row of `contents` has its text in one of the two. */
export type StoredText = { body: string | null; packed: Buffer | null };

/** Longer text gains little from the dictionary. The database compresses it, and holds up no other call meanwhile. */
const MAX_PACKED_LENGTH = 16 * 1024;
const MAX_UTF8_BYTES_A_UNIT = 3;

/** Most of the cost of a short text is in setting up the compressor's tables, so they are small. */
const DEFLATING = { dictionary: DICTIONARY, level: 3, memLevel: 5, windowBits: 13, chunkSize: 1024 };
const INFLATING = { dictionary: DICTIONARY, maxOutputLength: MAX_PACKED_LENGTH * MAX_UTF8_BYTES_A_UNIT };

export function pack(text: string): StoredText {
  if (text.length > MAX_PACKED_LENGTH) return { body: text, packed: null };
  return { body: null, packed: deflateRawSync(text, DEFLATING) };
}

/** Null where there is no row. Damaged bytes give an empty text, which is the content of no entry. */
export function unpack({ body, packed }: StoredText): string | null {
  if (body !== null || packed === null) return body;
  try {
    return inflateRawSync(packed, INFLATING).toString();
  } catch {
    return "";
  }
}
