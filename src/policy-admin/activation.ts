import { commentOf } from "../gate/approvals/votes.ts";
import { commitAs } from "../gate/commit.ts";
import type { Gate } from "../gate/gate.ts";
import { requireUnlimited } from "../identity/access.ts";
import { readEntry } from "../ledger/read.ts";
import { conflict } from "../model/errors.ts";
import { newId } from "../model/ids.ts";
import { isSamePerson } from "../model/person.ts";
import type { Switch } from "../model/policy.ts";
import type { Credential } from "../model/principal.ts";
import { secondsAfter } from "../model/time.ts";
import { shortRevision } from "../policy/runtime/policy.ts";
import { type Activation, latestActivation, readBundle } from "../policy/runtime/revisions.ts";
import { smokeTest } from "../policy/runtime/smoke.ts";
import { type Page, type PageArgs, pageOf } from "../store/paging.ts";
import type { Tables, WithDb } from "../store/tables.ts";
import { requireReader, requireRevision } from "./revisions.ts";

export type Proposal = Tables["policy_proposals"];

export type SwitchResult = "ACTIVATED" | "PROPOSED" | "UNCHANGED";

/** `replacing` names the revision that the caller takes to be active, and makes it a CONFLICT if another is. */
export type SwitchOptions = { comment?: string | null; replacing?: string | null };

const PROPOSAL_SECONDS = 24 * 60 * 60;

/** The name `built-in` also hands the choice back to the servers, so that it follows upgrades and `policySettings`. */
export async function activatePolicy(
  gate: Gate,
  credential: Credential,
  name: string,
  options: SwitchOptions,
): Promise<SwitchResult> {
  requireUnlimited(credential, "EDIT_POLICY");
  const { id: revision } = await requireRevision(gate, name);
  const active = await activationInForce(gate);
  const change = { revision, pinned: name !== "built-in", rollback: false, previous: active.index };
  return requestSwitch(gate, credential, active, change, options);
}

/** Each rollback goes one activation further back. */
export async function rollbackPolicy(
  gate: Gate,
  credential: Credential,
  options: SwitchOptions,
): Promise<SwitchResult> {
  requireUnlimited(credential, "EDIT_POLICY");
  const active = await activationInForce(gate);
  const earlier = await activationBefore(gate, active);
  if (!earlier) throw conflict("There is no earlier policy to roll back to.");
  const { revision, previous } = earlier;
  // A restart must not undo a rollback to the built-in policy of an earlier version.
  const pinned = earlier.pinned || revision !== gate.builtInPolicy.revision;
  return requestSwitch(gate, credential, active, { revision, pinned, rollback: true, previous }, options);
}

/** Whether there was a proposal to withdraw. */
export function withdrawProposal(gate: Gate, credential: Credential, comment?: string | null): Promise<boolean> {
  requireUnlimited(credential, "EDIT_POLICY");
  const content = commentOf(comment);
  return commitAs(gate, credential, async ({ db, now, append }) => {
    const proposal = await openProposal({ db }, await activationInForce({ db }), now);
    if (proposal) append({ type: "policy.withdrawn", proposal: proposal.id }, credential.caller, content);
    return proposal !== undefined;
  });
}

/** A server makes one before it serves. */
export async function activationInForce({ db }: WithDb): Promise<Activation> {
  return (await latestActivation(db)) as Activation;
}

export async function activationBefore({ db }: WithDb, { previous }: Activation): Promise<Activation | undefined> {
  if (previous === null) return undefined;
  return db.selectFrom("policy_activations").selectAll().where("index", "=", previous).executeTakeFirst();
}

/** A proposal ends with a newer one, with any activation, or after a day. */
export async function openProposal({ db }: WithDb, active: Activation, now: number): Promise<Proposal | undefined> {
  const latest = await db
    .selectFrom("policy_proposals")
    .selectAll()
    .orderBy("index", "desc")
    .limit(1)
    .executeTakeFirst();
  return latest && latest.index > active.index && Date.parse(latest.expires_at) > now ? latest : undefined;
}

async function requestSwitch(
  gate: Gate,
  credential: Credential,
  active: Activation,
  change: Switch,
  { comment, replacing }: SwitchOptions,
): Promise<SwitchResult> {
  const content = commentOf(comment);
  const { caller } = credential;
  if (replacing != null && (await requireRevision(gate, replacing)).id !== active.revision) {
    throw conflict(`The active policy is ${shortRevision(active.revision)}, not ${replacing}. Nothing was changed.`);
  }
  // It passed when it was published, but perhaps on a server of another version.
  const problem = await smokeTest(await readBundle(gate.db, await requireRevision(gate, change.revision)), gate.limits);
  if (problem !== null) throw conflict(`Policy ${shortRevision(change.revision)} cannot serve. ${problem}`);

  return commitAs(gate, credential, async ({ db, now, append }) => {
    const current = await activationInForce({ db });
    const inForce = current.revision === change.revision && current.pinned === change.pinned;
    const moved = current.index !== active.index;
    if (inForce && (moved || !change.rollback)) return "UNCHANGED";
    if (moved)
      throw conflict(`${current.actor} has just activated ${shortRevision(current.revision)}. Look again first.`);

    const proposal = await openProposal({ db }, current, now);
    const proposerPerson = proposal && (await readEntry(db, proposal.index)).person;
    if (
      proposal?.revision === change.revision &&
      !isSamePerson({ caller: proposal.actor, person: proposerPerson }, credential)
    ) {
      const { revision, pinned, rollback, previous, actor: proposer } = proposal;
      const first = { proposer, ...(proposerPerson && { proposerPerson }) };
      append({ type: "policy.activated", revision, pinned, rollback, previous, ...first }, caller, content);
      return "ACTIVATED";
    }
    if (gate.secondPersonActivates) {
      const expiresAt = secondsAfter(now, PROPOSAL_SECONDS);
      append({ type: "policy.proposed", ...change, proposal: newId("prp"), expiresAt }, caller, content);
      return "PROPOSED";
    }
    append({ type: "policy.activated", ...change, proposer: null }, caller, content);
    return "ACTIVATED";
  });
}

export function listActivations(gate: Gate, credential: Credential, page: PageArgs): Promise<Page<Activation>> {
  requireReader(credential);
  return pageOf(gate.db.selectFrom("policy_activations").selectAll(), page, gate.limits, (row) => row);
}
