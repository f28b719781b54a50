import type { Transaction } from "../ledger/ledger.ts";
import { personField } from "../model/person.ts";
import type { Credential } from "../model/principal.ts";
import { requireStillValid } from "./access/authenticate.ts";
import type { Gate } from "./gate.ts";
import type { View } from "./view.ts";

/** Runs a job under the ledger's lock, if the credential is still good there. Its entries name the credential's person. */
export function commitAs<Result>(
  gate: Gate,
  credential: Credential,
  job: (transaction: Transaction, view: View) => Promise<Result>,
): Promise<Result> {
  return gate.ledger.commit(async (transaction) => {
    const view = gate.views.within(transaction);
    await requireStillValid(view, credential, transaction.now);
    const append: Transaction["append"] = (event, ...rest) =>
      transaction.append(
        { ...event, ...personField(credential), ...(credential.via && { via: credential.via }) },
        ...rest,
      );
    return job({ ...transaction, append }, view);
  }, credential.caller);
}
