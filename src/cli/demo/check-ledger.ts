import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { EMPTY_TREE, extend, rootOf } from "../../ledger/merkle.ts";
import { openCheckpoint, parseVerifierKey } from "../../ledger/note.ts";

const LEDGER = graphql(`{ ledger { checkpoint entries(from: "0", first: 1000) { body } } }`);

export type LedgerCopy = { checkpoint: string; bodies: string[] };

/** The whole of a small ledger, as an auditor would be given it. */
export async function copyLedger(auditor: Connection): Promise<LedgerCopy> {
  const { checkpoint, entries } = (await request(auditor, LEDGER, {})).ledger;
  return { checkpoint, bodies: entries.map(({ body }) => body) };
}

/** Whether this key signed the checkpoint, and the entries hash to its root. */
export function verifies({ checkpoint, bodies }: LedgerCopy, verifierKey: string): boolean {
  const verifier = parseVerifierKey(verifierKey);
  const signed = verifier && openCheckpoint(checkpoint, verifier);
  const tree = bodies.reduce((grown, body) => extend(grown, body).tree, EMPTY_TREE);
  return signed?.size === tree.size && signed.root.equals(rootOf(tree.frontier));
}
