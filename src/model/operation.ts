import type { Digests } from "./decision.ts";
import { canonicalJson, digestOf, digestOfBytes } from "./digest.ts";
import type { Json } from "./json.ts";

/** One exact thing that an agent wants to do. */
export type Operation = {
  action: string;
  targets: string[];
  params: Json;
  snapshot: Json;
};

/** An operation as callers write it, with the empty fields left out. */
export type OperationInput = {
  action: string;
  targets?: string[] | null | undefined;
  params?: Json | undefined;
  snapshot?: Json | undefined;
};

export function toOperation({ action, targets, params, snapshot }: OperationInput): Operation {
  return { action, targets: targets ?? [], params: params ?? null, snapshot: snapshot ?? null };
}

/** Unsalted, so that the system which executes can compute it too. */
export function operationDigest(operation: OperationInput): string {
  return digestOf(toOperation(operation));
}

/** Each field is put in canonical form once, however many of the digests cover it. */
export function digestsOf(operation: Operation): Digests {
  const [action, params] = [canonicalJson(operation.action), canonicalJson(operation.params)];
  const [snapshot, targets] = [canonicalJson(operation.snapshot), canonicalJson(operation.targets)];
  return {
    operation: digestOfBytes(`{"action":${action},"params":${params},"snapshot":${snapshot},"targets":${targets}}`),
    fingerprint: digestOfBytes(`[${action},${params}]`),
    targets: digestOfBytes(targets),
    snapshot: digestOfBytes(snapshot),
  };
}
