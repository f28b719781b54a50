// The commands about the ledger as a whole: its checkpoint, its key, and erasure.
import { pipeline } from "node:stream/promises";
import { fromBase64 } from "../../audit/lines.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { provesConsistency } from "../../ledger/merkle.ts";
import { keyChain, openChainedCheckpoint } from "../../ledger/rotation.ts";
import { NEXT_KEY_FILE } from "../../ledger/signing-key.ts";
import { badInput } from "../../model/limits.ts";
import { visible } from "../../model/visible.ts";
import { connect } from "../connect.ts";
import { confirm } from "../terminal/confirm.ts";
import { type JsonOptions, note, print, printJson, say } from "../terminal/print.ts";
import { writeWhole } from "../write-whole.ts";
import { keptCheckpoint, trustedKey } from "./inputs.ts";

const LEDGER = graphql(`{ ledger { size checkpoint verifierKey signingKeys { verifierKey rotation retiredAt } } }`);
const CONSISTENCY = graphql(
  `query ($from: String!, $to: String!) { ledger { consistencyProof(from: $from, to: $to) } }`,
);
const ERASE = graphql(`mutation ($input: EraseInput!) { erase(input: $input) { count entries } }`);
const PREPARE = graphql(`mutation { prepareSigningKey }`);
const ROTATE = graphql(`mutation { rotateSigningKey { verifierKey } }`);

const ERASE_TIMEOUT_MS = 60 * 60_000;

export type EraseOptions = JsonOptions & {
  decision?: string;
  before?: string;
  project?: string;
  reason: string;
  dryRun?: boolean;
  yes?: boolean;
};

export async function checkpoint({ key, since, out }: { key?: string; since?: string; out?: string }): Promise<void> {
  const connection = connect();
  const kept = since === undefined ? null : keptCheckpoint(since);
  const trusted = key === undefined && !kept ? null : trustedKey(key);
  const { ledger } = await request(connection, LEDGER, {});
  if (trusted) {
    const chain = keyChain(
      trusted,
      ledger.signingKeys.flatMap(({ rotation }) => rotation ?? []),
    );
    const latest = openChainedCheckpoint(ledger.checkpoint, chain);
    if (!latest)
      throw new Error("The server's checkpoint was not signed by that key, nor by one that a rotation links to it.");
    if (kept) {
      const earlier = openChainedCheckpoint(kept.note, chain);
      if (!earlier)
        throw new Error(
          "No key of this ledger signed the kept checkpoint. If it is from after a rotation, the ledger has been rolled back.",
        );
      if (earlier.size > latest.size)
        throw new Error(`The ledger has been rolled back from ${earlier.size} entries to ${latest.size}.`);
      const proved = await request(connection, CONSISTENCY, { from: String(earlier.size), to: String(latest.size) });
      if (!provesConsistency(earlier, latest, proved.ledger.consistencyProof.map(fromBase64))) {
        throw new Error("The ledger does not extend the kept checkpoint: it has been rolled back and written again.");
      }
      note(`The ledger of ${latest.size} entries extends the kept one of ${earlier.size}.`);
    }
  } else note("Its signature was not checked. Add --key for that.");
  if (out === undefined) printNotes([ledger.checkpoint]);
  else await writeWhole(out, (output) => pipeline([ledger.checkpoint], output));
}

export async function showKey({ rotations, json }: JsonOptions & { rotations?: boolean }): Promise<void> {
  const { ledger } = await request(connect(), LEDGER, {});
  if (json) printJson(ledger.signingKeys);
  else if (rotations) printNotes(ledger.signingKeys.flatMap(({ rotation }) => rotation ?? []));
  else say(ledger.verifierKey);
}

function printNotes(notes: string[]): void {
  print(notes.flatMap((each) => each.trimEnd().split("\n").map(visible)));
}

export async function rotate({ prepare, yes }: { prepare?: boolean; yes?: boolean }): Promise<void> {
  const connection = connect();
  if (prepare) {
    say((await request(connection, PREPARE, {})).prepareSigningKey);
    return note(
      `That key is in ${NEXT_KEY_FILE} in the server's data directory. Copy the file to every other server's, then rotate.`,
    );
  }
  const question = "A server with a data directory of its own stops until it has the new key. Retire the signing key?";
  if (!yes) await confirm(question, "Rotating retires the signing key for good. Add --yes to go ahead.");
  say((await request(connection, ROTATE, {})).rotateSigningKey.verifierKey);
  note("That key signs from now on. Back up the new signing.key, and take a new backup of the database.");
}

export async function erase({ json, yes, dryRun, ...input }: EraseOptions): Promise<void> {
  if ((input.decision === undefined) === (input.before === undefined))
    throw badInput("Give either --decision or --before.");
  const connection = connect();
  const run = async (dry: boolean): Promise<{ count: number; entries: string[] }> =>
    (await request(connection, ERASE, { input: { ...input, dryRun: dry } }, { timeoutMs: ERASE_TIMEOUT_MS })).erase;
  const describe = (count: number): string =>
    `the content of ${count.toLocaleString("en")} ${count === 1 ? "entry" : "entries"}`;
  if (!dryRun && !yes) {
    const what = describe((await run(true)).count);
    await confirm(`Erase ${what} for good?`, `This would erase ${what} for good. Add --yes to go ahead.`);
  }
  const erased = await run(dryRun ?? false);
  if (json) printJson(erased);
  else say(`${dryRun ? "This would erase" : "Erased"} ${describe(erased.count)}.`);
  if (input.decision !== undefined)
    note(
      "Other decisions on the same operation, such as its request, keep their copies. See `throughline audit history`.",
    );
}
