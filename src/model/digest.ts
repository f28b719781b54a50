import { hash } from "node:crypto";
import { configure } from "safe-stable-stringify";

// RFC 8785 is JSON.stringify's own numbers and strings, with keys in the order of their UTF-16 code units.
// A test holds this to the RFC's reference library, which takes twice as long.
const stringifySorted = configure({ deterministic: true, strict: true });

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  return stringifySorted(value) ?? "null";
}

type Bytes = string | Uint8Array;

/** Hashing in one shot makes no native object for the garbage collector, which for short input is most of the cost. */
function joined(parts: Bytes[]): Bytes {
  if (parts.length === 1) return parts[0] as Bytes;
  return Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
}

export function sha256(...parts: Bytes[]): Buffer {
  return hash("sha256", joined(parts), "buffer");
}

/** `sha256:` and the hex SHA-256 of these bytes. */
export function digestOfBytes(...parts: Bytes[]): string {
  return `sha256:${hash("sha256", joined(parts), "hex")}`;
}

/** `sha256:` and the hex SHA-256 of a value's RFC 8785 form. */
export function digestOf(value: unknown): string {
  return digestOfBytes(canonicalJson(value));
}
