// What a server does about the policy when it starts, and what it has to say about the one that is active.

import type { Gate } from "../gate/gate.ts";
import { digestOf } from "../model/digest.ts";
import { SetupError } from "../model/errors.ts";
import { unknownActions } from "../policy/authoring/warnings.ts";
import { shortRevision } from "../policy/runtime/policy.ts";
import { findRevision, latestActivation, type Revision, storeBlobs } from "../policy/runtime/revisions.ts";
import { smokeTest } from "../policy/runtime/smoke.ts";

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
  const { revision: own, bundle, base, version } = gate.builtInPolicy;
  const activation = await latestActivation(gate.db);
  const active = activation && (await findRevision(gate.db, activation.revision));
  if (!active || active.id === own) return [];
  const name = shortRevision(active.id);
  if (!activation.pinned) {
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
  if (digestOf(bundle.settings) !== base.settings) {
    notices.push(
      `policySettings in the configuration is ignored while ${name} is active. ` +
        "Move it to the policy's settings.yaml, or run `throughline policy activate built-in`.",
    );
  }
  return notices;
}
