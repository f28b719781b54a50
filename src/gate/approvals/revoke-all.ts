import { unlimitedScope } from "../../identity/access.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Credential } from "../../model/principal.ts";
import type { Gate } from "../gate.ts";
import { grantInForce, liveApprovals } from "../records.ts";
import { revokeStandingGrant } from "./standing-grants.ts";
import { revokeApproval } from "./votes.ts";

/** Whoever holds the signing key and the database needs no API key. */
const SERVER: Credential = {
  caller: "server",
  person: null,
  keyId: null,
  expiresAt: null,
  ...unlimitedScope(["APPROVE"]),
};

const COMMENT = "The database was restored, so this may already have been used or withdrawn.";

/** Revokes every live request, approval and standing grant. A restored database cannot know what became of them. */
export async function revokeAll(gate: Gate): Promise<{ approvals: number; standingGrants: number }> {
  const now = gate.now();
  const approvals = await liveApprovals(gate.db, now).execute();
  const grants = await gate.db.selectFrom("standing_grants").select("id").where(grantInForce(now)).execute();
  for (const { id } of approvals) await revokeApproval(gate, SERVER, id, COMMENT).catch(ignoreEnded);
  for (const { id } of grants) await revokeStandingGrant(gate, SERVER, id, COMMENT);
  return { approvals: approvals.length, standingGrants: grants.length };
}

/** One may expire while those before it are being revoked. */
function ignoreEnded(error: unknown): void {
  if (!(error instanceof ThroughlineError && error.code === "CONFLICT")) throw error;
}
