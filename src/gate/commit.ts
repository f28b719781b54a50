import type { Append, Transaction, Wave, Write } from "../ledger/jobs.ts";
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
    return job({ ...transaction, append: appendAs(credential, transaction.append) }, view);
  }, credential.caller);
}

/** The same, beside other jobs that claim other things. */
export function commitInWaveAs<Result>(
  gate: Gate,
  credential: Credential,
  job: (wave: Wave, view: View) => Promise<Write<Result>>,
): Promise<Result> {
  return gate.ledger.commitInWave(async (wave) => {
    const view = gate.views.within(wave);
    wave.restOn(view.basis);
    await requireStillValid(view, credential, wave.now);
    const write = await job(wave, view);
    return (append) => write(appendAs(credential, append));
  }, credential.caller);
}

/** What each entry says of the credential that caused it. */
export function causedBy(credential: Credential): { person?: string; via?: string } {
  return { ...personField(credential), ...(credential.via && { via: credential.via }) };
}

function appendAs(credential: Credential, append: Append): Append {
  return (event, ...rest) => append({ ...event, ...causedBy(credential) }, ...rest);
}
