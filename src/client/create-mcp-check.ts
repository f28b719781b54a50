import { isJsonObject } from "../model/json.ts";
import { addressSnapshot, type McpCall, mcpIntent, RECEIPT_META_KEY } from "./mcp-call.ts";
import {
  InvalidReceiptError,
  type VerifiedReceipt,
  type VerifyReceiptOptions,
  verifyReceipt,
} from "./verify-receipt.ts";

export type McpCheckOptions = Omit<VerifyReceiptOptions, "operation" | "now"> & {
  /** This server's name in the policy: the proxy's `--name`. */
  server: string;
  /** The proxy's `--url`. With it, a receipt for another server of the same name, such as staging, is refused. */
  address?: string | undefined;
  /**
   * Stores `receipt.id` under a unique key, and returns true only if it was new. Give it when several processes
   * serve: the default is this process's own memory.
   */
  spend?: ((receipt: VerifiedReceipt) => boolean | Promise<boolean>) | undefined;
};

export const MAX_REMEMBERED_RECEIPTS = 10_000;

/** Returns a check for `tools/call`, which throws unless the gate allowed exactly this call and it is the first use. */
export function createMcpCheck(options: McpCheckOptions): (call: McpCall | undefined) => Promise<VerifiedReceipt> {
  const { server, address, spend = receiptMemory(), ...trust } = options;
  if (typeof server !== "string" || !/^[^/]+$/.test(server)) {
    throw new TypeError('createMcpCheck takes the proxy\'s --name as `server`. It is not empty and has no "/".');
  }
  const ownSnapshot = address === undefined ? undefined : addressSnapshot(new URL(address));
  return async (call = {}) => {
    const sent = isJsonObject(call._meta) ? call._meta[RECEIPT_META_KEY] : undefined;
    if (!isJsonObject(sent) || typeof sent.token !== "string") {
      throw new InvalidReceiptError("MISSING", "This call has no receipt. Connect through `throughline mcp`.");
    }
    const operation = mcpIntent(server, call, ownSnapshot ?? sent.snapshot);
    const receipt = await verifyReceipt(sent.token, { ...trust, operation });
    if ((await spend(receipt)) !== true) throw new InvalidReceiptError("SPENT", "The receipt has been used before.");
    return receipt;
  };
}

/** It cannot vouch for a receipt from before it began, or as old as one that it has forgotten, so it refuses those. */
export function receiptMemory(): (receipt: Pick<VerifiedReceipt, "id" | "issuedAt">) => boolean {
  const issued = new Map<string, number>();
  // A receipt's time is in whole seconds.
  let knownSince = Math.floor(Date.now() / 1000) * 1000;
  return ({ id, issuedAt }) => {
    if (issued.has(id)) return false;
    if (issuedAt.getTime() < knownSince) {
      throw new InvalidReceiptError("SPENT", "The receipt is older than this server's memory, and may have been used.");
    }
    issued.set(id, issuedAt.getTime());
    for (const [oldest, at] of issued) {
      if (issued.size <= MAX_REMEMBERED_RECEIPTS) break;
      issued.delete(oldest);
      knownSince = Math.max(knownSince, at + 1);
    }
    return true;
  };
}
