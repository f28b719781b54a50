// What a server does about the policy when it starts, and what it has to say about the one that is active.

import type { Gate } from "../gate/gate.ts";
import { SetupError, ThroughlineError } from "../model/errors.ts";
import { unknownActions } from "../policy/authoring/warnings.ts";
import { NEW_STORE_PROFILE, type Profile } from "../policy/profile.ts";
import { type BuiltInPolicy, builtInPolicy } from "../policy/runtime/built-in.ts";
import { shortRevision } from "../policy/runtime/policy.ts";
import {
  findRevision,
  latestActivation,
  type Revision,
  readSettings,
  storeBlobs,
} from "../policy/runtime/revisions.ts";
import { smokeTest } from "../policy/runtime/smoke.ts";
import type { Settings } from "../policy/settings.ts";
import type { Db } from "../store/tables.ts";

/**
 * The built-in policy for this store. Unless `policySettings` names a profile, it has the one that the store began
 * with, so that no upgrade changes it. A store from before there were profiles began with none.
 */
export async function builtInPolicyFor(db: Db, settings: Settings): Promise<BuiltInPolicy> {
  const fresh = builtInPolicy(settings, NEW_STORE_PROFILE);
  const first = await db
    .selectFrom("policy_activations")
    .select("revision")
    .orderBy("index")
    .limit(1)
    .executeTakeFirst();
  if (first === undefined || first.revision === fresh.revision) return fresh;
  const profile = await profileOf(db, await findRevision(db, first.revision));
  return profile === NEW_STORE_PROFILE ? fresh : builtInPolicy(settings, profile ?? undefined);
}

/** Null where the stored settings are damaged, which is reported when they are used. */
async function profileOf(db: Db, revision: Revision | undefined): Promise<Profile | null | undefined> {
  try {
    return revision && (await readSettings(db, revision)).operations.profile;
  } catch (error) {
    if (error instanceof ThroughlineError) return null;
    throw error;
  }
}

/**
 * Stores this server's built-in revision, and activates it unless a person chose the active one. Servers that differ
 * in version or settings still decide alike: all follow the one activation, which the last to start has made.
 */
export async function installBuiltIn(gate: Gate): Promise<void> {
  const { revision: id, bundle, sources, base, version } = gate.builtInPolicy;
  if (sources.settings !== "") await checkSettings(gate);
  const digests = await storeBlobs(gate.db, bundle, sources);
  const replaced = await gate.ledger.commit(async ({ db, append }) => {
    const [stored, active] = [await findRevision(db, id), await latestActivation(db)];
    const revision = { id, ...digests, provenance: "SHIPPED" as const, base, version, builtIn: true };
    if (!stored) append({ type: "policy.published", revision }, "server");
    if (active?.pinned || active?.revision === id) return undefined;
    const change = { revision: id, pinned: false, rollback: false, previous: active?.index ?? null };
    append({ type: "policy.activated", ...change, proposer: null }, "server");
    return active?.revision;
  });
  if (replaced) {
    gate.log.info(
      { revision: id, replaced },
      "The built-in policy or policySettings changed. Every server now uses it.",
    );
  }
  for (const notice of await policyNotices(gate)) gate.log.warn({}, notice);
}

/** Like any other policy, `policySettings` must answer before it is active. */
async function checkSettings({ builtInPolicy: { revision, bundle }, db, limits, log }: Gate): Promise<void> {
  for (const warning of unknownActions(bundle.settings, "policySettings")) log.warn({}, warning);
  const problem = (await findRevision(db, revision)) ? null : await smokeTest(bundle, limits);
  if (problem !== null) throw new SetupError(`policySettings in the configuration cannot serve. ${problem}`);
}

/** Whether a revision adds to other built-in rules or settings than this server has. */
export function isOutdated({ builtInPolicy: { base } }: Gate, revision: Revision): boolean {
  return revision.base_module !== base.module || revision.base_settings !== base.settings;
}

/** The ways in which the active policy is not what this server's package and configuration would suggest. */
export async function policyNotices(gate: Gate): Promise<string[]> {
  const activation = await latestActivation(gate.db);
  const active = activation && (await findRevision(gate.db, activation.revision));
  if (!active) return [];
  const notices = differences(gate, active, activation.pinned);
  if ((await profileOf(gate.db, active)) !== undefined) return notices;
  const where = activation.pinned
    ? "in the policy's settings.yaml, or under Edit settings in the console, then publish and activate it"
    : "under policySettings in the configuration and restart, or under Edit settings in the console";
  return [
    ...notices,
    "The active policy names no profile, so it is strict. The balanced profile asks far less often about routine " +
      `work. To switch, set operations.profile to balanced ${where}. Setting it to strict ends this notice.`,
  ];
}

const PINNED_BUILT_IN =
  "The built-in policy was activated by its id, so it is pinned: an upgrade or a change to policySettings will not " +
  "reach it. To follow them, run `throughline policy activate built-in`.";

function differences(gate: Gate, active: Revision, pinned: boolean): string[] {
  const { revision: own, configured, version } = gate.builtInPolicy;
  if (active.id === own) return pinned ? [PINNED_BUILT_IN] : [];
  const name = shortRevision(active.id);
  if (!pinned) {
    return [
      `Another server, with another version or other policySettings, started later and activated ${name}. ` +
        "This one follows it. Give every server the same version and configuration.",
    ];
  }
  const notices: string[] = [];
  if (isOutdated(gate, active)) {
    notices.push(
      `The active policy ${name} adds to the built-in policy of Throughline ${active.version}, and this server ` +
        `(${version}) has another. It stays active. To take the new rules, publish it again, backtest and activate it.`,
    );
  }
  if (configured) {
    notices.push(
      `policySettings in the configuration is ignored while ${name} is active. ` +
        "Move it to the policy's settings.yaml, or run `throughline policy activate built-in`.",
    );
  }
  return notices;
}
