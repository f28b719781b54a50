import type { JSONWebKeySet, JWTPayload } from "jose";
import { JWTExpired } from "jose/errors";
import { createLocalJWKSet } from "jose/jwks/local";
import { jwtVerify } from "jose/jwt/verify";
import { messageOf } from "../model/errors.ts";
import { operationDigest } from "../model/operation.ts";
import { type Intent, operationOf } from "./ask.ts";
import type { Account } from "./types.ts";

export type VerifyReceiptOptions = {
  /** The gate's public keys, as served at /.well-known/jwks.json. */
  jwks: JSONWebKeySet;
  /** What is about to run, built from the request and the state at hand. */
  operation: Intent;
  /** The project that the receipt must be from. Another project's policy and approvers may be laxer than yours. */
  project?: string | undefined;
  /** Also take a call that the policy would have stopped, and that observe mode let through. */
  acceptObserved?: boolean | undefined;
  /** How far the two clocks may differ. 5 seconds by default. */
  clockToleranceSeconds?: number | undefined;
  now?: Date | undefined;
};

export type VerifiedReceipt = {
  /** Refuse an id that you have seen before: a signature cannot tell a first use from a second. */
  id: string;
  /** The ledger's name. */
  issuer: string;
  issuedAt: Date;
  expiresAt: Date;
  caller: string;
  account: Account | null;
  sessionId: string;
  project: string;
  agent: string;
  task: string;
  operationDigest: string;
  contractDigest: string;
  /** Null when the policy allowed the operation without a person. */
  approvalId: string | null;
  /** Only with `acceptObserved`: what the policy would have answered, had it been enforced. */
  observed?: "REQUIRE_APPROVAL" | "DENY";
  policyRevision: string;
  ledgerIndex: number;
};

/** MISSING and SPENT come only from `createMcpCheck`. */
export type InvalidReceiptCode =
  "UNTRUSTED" | "EXPIRED" | "OTHER_OPERATION" | "OTHER_PROJECT" | "OBSERVED" | "MISSING" | "SPENT";

export class InvalidReceiptError extends Error {
  override readonly name: string = "InvalidReceiptError";
  readonly code: InvalidReceiptCode;

  constructor(code: InvalidReceiptCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

type Claims = Required<Pick<JWTPayload, "iss" | "jti" | "iat" | "exp" | "sub">> &
  Record<"session" | "project" | "agent" | "task" | "contract" | "policy", string> & {
    account: Account | null;
    approval: string | null;
    index: number;
    operation?: string;
    observed?: "REQUIRE_APPROVAL" | "DENY";
    observedOperation?: string;
  };

/** Checks, with no call to the gate, that it allowed exactly this operation a moment ago. Throws otherwise. */
export async function verifyReceipt(
  token: string | null | undefined,
  options: VerifyReceiptOptions,
): Promise<VerifiedReceipt> {
  const { operation, project } = options;
  const claims = await signedClaims(token ?? "", options);
  const { observed } = claims;
  if (observed !== undefined && options.acceptObserved !== true) {
    throw new InvalidReceiptError("OBSERVED", "The policy would have stopped this call. Observe mode let it through.");
  }
  const digest = operationDigest(await operationOf(operation));
  if ((observed === undefined ? claims.operation : claims.observedOperation) !== digest) {
    throw new InvalidReceiptError("OTHER_OPERATION", "The receipt is for another action, target, params or snapshot.");
  }
  if (project !== undefined && claims.project !== project) {
    throw new InvalidReceiptError("OTHER_PROJECT", "The receipt is from another project.");
  }
  return {
    id: claims.jti,
    issuer: claims.iss,
    issuedAt: new Date(claims.iat * 1000),
    expiresAt: new Date(claims.exp * 1000),
    caller: claims.sub,
    account: claims.account,
    sessionId: claims.session,
    project: claims.project,
    agent: claims.agent,
    task: claims.task,
    operationDigest: digest,
    contractDigest: claims.contract,
    approvalId: claims.approval,
    ...(observed && { observed }),
    policyRevision: claims.policy,
    ledgerIndex: claims.index,
  };
}

async function signedClaims(
  token: string,
  { jwks, clockToleranceSeconds = 5, now }: VerifyReceiptOptions,
): Promise<Claims> {
  // Outside the try: a malformed key set is the verifier's fault, not the receipt's.
  const keys = createLocalJWKSet(jwks);
  try {
    const { payload, protectedHeader } = await jwtVerify<Claims>(token, keys, {
      algorithms: ["EdDSA"],
      requiredClaims: ["iss", "jti", "iat", "exp", "sub"],
      clockTolerance: clockToleranceSeconds,
      currentDate: now,
    });
    const type = payload.observed === undefined ? "throughline-receipt+jwt" : "throughline-observation+jwt";
    if (protectedHeader.typ !== type) throw new Error("it is a token of another type");
    // Whoever holds a copy of a retired key must not be able to make fresh receipts with it.
    const key: { kid?: string; notAfter?: number } | undefined = jwks.keys.find(
      ({ kid }) => kid === protectedHeader.kid,
    );
    if (key?.notAfter !== undefined && payload.exp > key.notAfter + clockToleranceSeconds)
      throw new Error("its key had been retired");
    return payload;
  } catch (cause) {
    if (cause instanceof JWTExpired) throw new InvalidReceiptError("EXPIRED", "The receipt has expired.", { cause });
    throw new InvalidReceiptError("UNTRUSTED", `This is not a receipt from that gate: ${messageOf(cause)}.`, { cause });
  }
}
