import { hash } from "node:crypto";
import canonicalize from "canonicalize";

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? "null";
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
