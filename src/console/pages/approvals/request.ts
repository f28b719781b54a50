import { CONTINUITY, OPERATION, PRINCIPAL, REASONS, RULINGS, SESSION } from "../../api/fields.ts";
import { graphql, type ResultOf } from "../../api/transport.ts";

const EARLIER = `{ id operation { digest } requestedIn { ${PRINCIPAL} } }` as const;

/** The part of a request that never changes. It can be megabytes, so it is not read again with each vote. */
export const ASKED = graphql(`query ($id: ID!) {
  approval(id: $id) {
    id url requestedAt justification ${OPERATION} ${RULINGS} ${REASONS} ${CONTINUITY} requestedIn ${SESSION}
    changes { field before after hidden }
    accountChangedFrom { ${PRINCIPAL} } secretChangedFrom { id } repeats { action targets }
    remembers { action pattern }
    replaces ${EARLIER}
    corrects { request ${EARLIER} feedback { kind name at comment } changes { field before after hidden } }
  }
}`);

export const STANDING = graphql(`query ($id: ID!) {
  approval(id: $id) {
    status rejectionEndedAt answeredInTerminal expiresAt usesGranted usesSpent accounts { provider id organization }
    terms { approvers groups comment ownPerson maxUses otherAccounts standingSeconds terminal validSeconds waitSeconds }
    votes { name kind at via comment commented offer { uses validForSeconds accounts { provider id organization } } }
    runs { at receiptId result }
    earlierRuns { at receiptId result operationDigest }
    feedback { kind name at comment }
    replaces { status }
  }
}`);

export const INTEGRITY = graphql("query ($id: ID!) { record: approval(id: $id) { integrity { problems } } }");

export type Asked = NonNullable<ResultOf<typeof ASKED>["approval"]>;

export type Standing = NonNullable<ResultOf<typeof STANDING>["approval"]>;

export function approversOf(votes: Pick<Standing["votes"][number], "name" | "kind">[]): string[] {
  return [...new Set(votes.filter(({ kind }) => kind === "APPROVE").map(({ name }) => name))];
}
