import { rmSync } from "node:fs";
import { join } from "node:path";
import { keepMarking } from "../audit/search/marks.ts";
import { registerAdminKey } from "../gate/access/keys.ts";
import { Sightings } from "../gate/access/sightings.ts";
import type { Gate } from "../gate/gate.ts";
import { Shares } from "../gate/shares.ts";
import { Views } from "../gate/view.ts";
import { isSecret, newSecret } from "../identity/api-keys.ts";
import { trustIssuers } from "../identity/issuers.ts";
import { Clock } from "../ledger/clock.ts";
import { keepHeads, readKeptHeads, requireNoneLost } from "../ledger/kept-head.ts";
import { Ledger } from "../ledger/ledger.ts";
import { loadKeyring } from "../ledger/signing-key.ts";
import { SetupError } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { builtInModule } from "../policy/runtime/built-in.ts";
import { Policies } from "../policy/runtime/policies.ts";
import { followShadows } from "../policy-admin/shadows.ts";
import { builtInPolicyFor, installBuiltIn } from "../policy-admin/start.ts";
import { adminKeyPath, prepareDataDir } from "../store/data-dir.ts";
import { openStore, type Store } from "../store/open.ts";
import { Reads } from "../store/reads.ts";
import { readOrCreateSecret } from "../store/secret-file.ts";
import type { Db } from "../store/tables.ts";
import { type Backlog, startWebhooks } from "../webhooks/deliver.ts";
import { destinationsOf } from "../webhooks/settings.ts";
import type { Config } from "./config.ts";

export type GateOptions = {
  log: Log;
  publicUrl: string;
  /** Where it listens, if it does. */
  origin?: string;
  /** The machine's clock. */
  now(): number;
  newAdminKey: boolean;
  /** For the restore step, which opens a ledger that has gone back and serves nobody. */
  restoring?: boolean;
};

export type OpenGate = {
  gate: Gate;
  store: Store;
  dataDir: string;
  headDir: string;
  backlogs: Backlog[];
  close(): Promise<void>;
};

/** Opens the store and the ledger, and puts together all that a server's calls share. */
export async function openGate(config: Config, options: GateOptions): Promise<OpenGate> {
  const { log, publicUrl, newAdminKey, restoring = false } = options;
  const clock = new Clock(options.now, log);
  const now = (): number => clock.now();
  const { limits } = config;
  // Before any database is made for a policy that cannot serve.
  builtInModule();
  const [live, candidates] = [new Policies(limits, 1), new Policies(limits, 6)];
  const issuers = trustIssuers(config.issuers ?? [], now, config.env);
  const destinations = destinationsOf(config.webhooks ?? [], config.env);
  const dataDir = prepareDataDir(config.dataDir);
  const headDir = config.headDir ?? join(dataDir, "heads");
  const store = await openStore({ databaseUrl: config.databaseUrl, dataDir, engine: config.engine, log });
  try {
    const { db } = store;
    const ledger = await Ledger.open({
      db,
      keys: await loadKeyring(dataDir, db, log),
      clock,
      limits,
    });
    const kept = restoring ? null : await readKeptHeads(headDir, { db, ledger, log });
    if (kept) await requireNoneLost(kept, { db, ledger, log });
    const sources = { db, ledger, activePolicy: (within: Db) => live.active(within) };
    const gate: Gate = {
      ...sources,
      builtInPolicy: await builtInPolicyFor(db, config.settings),
      candidates,
      secondPersonActivates: config.secondPersonActivates,
      reads: new Reads(db),
      views: new Views(sources),
      issuers,
      protectedPaths: [dataDir, ...(config.headDir ? [config.headDir] : []), ...config.files],
      receiptSeconds: config.receiptSeconds,
      signInSeconds: config.signInSeconds,
      enrolmentSeconds: config.enrolmentSeconds,
      renewals: new Map(),
      refusals: new Map(),
      sightings: new Sightings(db, log),
      rememberPeopleSeconds: config.rememberPeopleSeconds,
      limits,
      shares: {
        calls: new Shares(limits.partsPerCaller),
        bytes: new Shares(limits.bytesPerCaller, limits.bytesInFlight),
        reads: new Shares(limits.readsPerCaller),
      },
      ports: [...new Set([options.origin ?? publicUrl, publicUrl].map(portOf))],
      publicUrl,
      now,
      log,
    };
    await ensureAdminKey(gate, adminKeyPath(dataDir), newAdminKey);
    await installBuiltIn(gate);
    const webhooks = await startWebhooks(gate, destinations);
    const stopKeeping = kept && (await keepHeads(headDir, kept, { db, ledger, log }));
    const stopMarking = keepMarking(db, ledger, log);
    const stopShadows = followShadows(gate);
    const close = async (): Promise<void> => {
      await stopMarking();
      await webhooks.stop();
      await stopShadows();
      await Promise.all([...gate.renewals.values()].map(({ done }) => done));
      await gate.sightings.stop();
      await ledger.idle();
      await stopKeeping?.();
      live.stop();
      candidates.stop();
      await store.close();
    };
    return { gate, store, dataDir, headDir, backlogs: webhooks.backlogs, close };
  } catch (error) {
    await store.close();
    throw error;
  }
}

function ensureAdminKey(gate: Gate, path: string, anew: boolean): Promise<void> {
  if (anew) rmSync(path, { force: true });
  const secretOf = (): string => {
    const secret = readOrCreateSecret(path, newSecret);
    if (!isSecret(secret) || secret.length !== newSecret().length)
      throw new SetupError(`${path} is not an API key. Remove it.`);
    return secret;
  };
  return registerAdminKey(gate, secretOf, anew);
}

function portOf(url: string): number {
  const { port, protocol } = new URL(url);
  return Number(port || (protocol === "https:" ? 443 : 80));
}
