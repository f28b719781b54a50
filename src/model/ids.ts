import { randomUUID } from "node:crypto";

/** An id that tells its kind. It starts with the time, which keeps new rows together in an index. */
export function newId(kind: string): string {
  const random = randomUUID();
  return `${kind}_${Date.now().toString(36).padStart(9, "0")}${random.slice(0, 8)}${random.slice(24)}`;
}

/** A receipt is its ALLOW decision under another name. */
export function receiptIdOf(decisionId: string): string {
  return decisionId.replace(/^dec_/, "rcp_");
}

export function decisionIdOf(receiptId: string): string | null {
  return receiptId.startsWith("rcp_") ? receiptId.replace(/^rcp_/, "dec_") : null;
}
