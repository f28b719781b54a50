import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { notFound } from "../../model/errors.ts";

const APPROVAL = graphql(`
  query ($id: ID!) {
    approval(id: $id) {
      id status url justification requestedAt grantedAt expiresAt usesGranted usesSpent
      operation { action targets params snapshot digest redacted erased parts { action targets understood } }
      requestedIn {
        id project agent role task thread conversation
        principal { caller person account { provider id organization assurance issuer } }
        contract { workspace host tools goal }
        parent { id agent role }
      }
      replaces { id status }
      changes { field before after hidden }
      corrects { request { id } feedback { kind name at comment } changes { field before after hidden } }
      feedback { kind name at comment }
      rejectionEndedAt secretChangedFrom { id }
      accountChangedFrom { principal { caller person account { provider id organization assurance issuer } } }
      remembers { action pattern description } answeredInTerminal
      marks { id name decisionId setAt clearedBy operation { action summary { text omitted } } }
      reasons { code message }
      rulings { rule effect part message }
      continuity { conversation { status } authority { status } principal { status } attribution { status } }
      terms { groups approvers comment selfApproval ownPerson validSeconds maxUses otherAccounts standingSeconds terminal }
      votes { name kind via caller at comment offer { uses validForSeconds accounts { provider id organization } } }
      accounts { provider id organization }
      runs { at receiptId result }
      earlierRuns { at receiptId result }
    }
  }
`);

/** All that a person is shown before they decide. */
export type FullApproval = NonNullable<ResultOf<typeof APPROVAL>["approval"]>;

export async function findApproval(connection: Connection, id: string): Promise<FullApproval> {
  const { approval } = await request(connection, APPROVAL, { id: id.trim() });
  if (approval === null) throw notFound("approval", id);
  return approval;
}
