import { type JSONWebKeySet, SignJWT } from "jose";
import { isIncluded } from "../../ledger/proofs.ts";
import type { ChainedKey } from "../../ledger/rotation.ts";
import { canonicalJson } from "../../model/digest.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { receiptIdOf } from "../../model/ids.ts";
import type { Gate } from "../gate.ts";
import type { Decision } from "./authorize.ts";

const RECEIPT_TYPE = "throughline-receipt+jwt";
/** Of another type, and with its digest under another name, so that no check of a receipt takes it for one. */
const OBSERVATION_TYPE = "throughline-observation+jwt";
/** Another type, so that a verifier which knows of no such receipt refuses it. */
const TERMINAL_RECEIPT_TYPE = "throughline-terminal-receipt+jwt";

/** The receipt as a JWT. Its lifetime runs from the decision, so asking again never extends it. */
export async function receiptToken(gate: Gate, { entry, fresh }: Decision): Promise<string | null> {
  const { decision, index } = entry;
  const issuedAt = Math.floor(Date.parse(entry.at) / 1000);
  const expiresAt = issuedAt + gate.receiptSeconds;
  if (decision.outcome !== "ALLOW" || expiresAt * 1000 <= gate.now()) return null;
  if (!fresh && !(await isIncluded(gate.db, await gate.ledger.refresh(), index, canonicalJson(entry)))) {
    throw new ThroughlineError("UNAVAILABLE", `Decision ${decision.id} is not what the signed ledger holds.`);
  }
  const { signer } = gate.ledger;
  const { session, operation, contract, approval, standingGrants, policy, owner, principal, observed } = decision;
  return new SignJWT({
    account: principal.account,
    terminal: decision.terminal,
    ...{ session, project: owner?.project, agent: owner?.agent, task: owner?.task },
    ...(observed ? { observed, observedOperation: operation } : { operation }),
    ...{ contract, approval, standingGrants, policy, index },
  })
    .setProtectedHeader({
      alg: "EdDSA",
      typ: observed ? OBSERVATION_TYPE : decision.terminal ? TERMINAL_RECEIPT_TYPE : RECEIPT_TYPE,
      kid: signer.keyId.toString("hex"),
    })
    .setIssuer(signer.name)
    .setJti(receiptIdOf(decision.id))
    .setSubject(principal.caller)
    .setIssuedAt(issuedAt)
    .setExpirationTime(expiresAt)
    .sign(signer.privateKey);
}

/** A retired key stays, for the receipts that it signed. `notAfter` is the latest `exp` that one of those can have. */
export function jwksOf(chain: ChainedKey[], receiptSeconds: number): JSONWebKeySet {
  return {
    keys: chain.toReversed().map(({ verifier: { publicKey, keyId }, ended }) => ({
      ...publicKey.export({ format: "jwk" }),
      kid: keyId.toString("hex"),
      alg: "EdDSA",
      use: "sig",
      ...(ended && { notAfter: Math.ceil(Date.parse(ended.at) / 1000) + receiptSeconds }),
    })),
  };
}
