import type { Digests } from "./decision.ts";
import { digestOf } from "./digest.ts";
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

export function digestsOf(operation: Operation): Digests {
  return {
    operation: digestOf(operation),
    fingerprint: digestOf([operation.action, operation.params]),
    targets: digestOf(operation.targets),
    snapshot: digestOf(operation.snapshot),
  };
}
