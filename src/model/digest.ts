import { createHash } from "node:crypto";
import canonicalize from "canonicalize";

/** The RFC 8785 form of a JSON value. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? "null";
}

export function sha256(...parts: (string | Uint8Array)[]): Buffer {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest();
}

/** `sha256:` and the hex SHA-256 of these bytes. */
export function digestOfBytes(...parts: (string | Uint8Array)[]): string {
  return `sha256:${sha256(...parts).toString("hex")}`;
}

/** `sha256:` and the hex SHA-256 of a value's RFC 8785 form. */
export function digestOf(value: unknown): string {
  return digestOfBytes(canonicalJson(value));
}
