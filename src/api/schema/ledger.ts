import { toBase64 } from "../../audit/lines.ts";
import { prepareSigningKey, rotateSigningKey, signingKeys } from "../../audit/rotate.ts";
import { requireUnlimited } from "../../identity/access.ts";
import type { Head } from "../../ledger/head.ts";
import { leafHash } from "../../ledger/merkle.ts";
import { consistencyProof, type ProvedLeaf } from "../../ledger/proofs.ts";
import { type Leaf, readEntries } from "../../ledger/read.ts";
import type { ChainedKey } from "../../ledger/rotation.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { pageRowsOf, parseIndex } from "../../store/paging.ts";
import type { Context } from "../context.ts";
import { builder } from "./builder.ts";

const LedgerEntryType = builder.objectRef<Leaf>("LedgerEntry").implement({
  description: "One leaf of the log.",
  fields: (t) => ({
    index: t.string({ description: "Decimal, dense, from 0.", resolve: ({ index }) => String(index) }),
    body: t.exposeString("body", { description: "RFC 8785 JSON. Its UTF-8 bytes are the Merkle leaf." }),
  }),
});

type Proof = ProvedLeaf & { size: number; checkpoint: string | null };

function sizeWithin(head: Head, field: string, text: string | null | undefined): number {
  const size = text == null ? head.size : parseIndex(field, text);
  if (size <= head.size) return size;
  throw badInput(
    `${field} is ${size}, but the ledger has ${head.size} entries. If a checkpoint gave it, the ledger was rolled back.`,
  );
}

/** For an entry that the caller has been found able to read. */
export async function loadProof(
  index: number,
  { size, checkpoint }: Pick<Proof, "size" | "checkpoint">,
  context: Context,
): Promise<Proof> {
  // Another server may have made a record since this request read the head.
  if (index >= size) return loadProof(index, await headWith(index, context), context);
  const proof = await context.load.proof(index, size);
  if (!proof) throw missing(index);
  return { ...proof, size, checkpoint };
}

async function headWith(index: number, { gate }: Context): Promise<Head> {
  const head = await gate.ledger.refresh();
  if (index >= head.size) throw missing(index);
  return head;
}

function missing(index: number): ThroughlineError {
  return new ThroughlineError(
    "UNAVAILABLE",
    `The ledger lacks entry ${index}. Run \`throughline audit verify --live\`.`,
  );
}

export const InclusionProofType = builder.objectRef<Proof>("InclusionProof").implement({
  description: "An entry, and its RFC 6962 path to the root of a tree.",
  fields: (t) => ({
    index: t.string({ description: "The entry's index.", resolve: ({ index }) => String(index) }),
    body: t.exposeString("body", { description: "The entry. Its UTF-8 bytes are the leaf." }),
    leafHash: t.string({
      description: "The base64 SHA-256 of a zero byte and the leaf.",
      resolve: ({ body }) => toBase64(leafHash(body)),
    }),
    hashes: t.stringList({
      description: "The siblings in base64, from the leaf upwards.",
      resolve: ({ hashes }) => hashes.map(toBase64),
    }),
    size: t.string({ description: "How many entries the tree has.", resolve: ({ size }) => String(size) }),
    checkpoint: t.exposeString("checkpoint", {
      nullable: true,
      description: "The signed root. Null when an earlier size was asked for.",
    }),
  }),
});

const SigningKeyType = builder.objectRef<ChainedKey>("SigningKey").implement({
  description: "A key that signs checkpoints and receipts, or once did.",
  fields: (t) => ({
    verifierKey: t.string({ description: "Its public half.", resolve: ({ verifier }) => verifier.verifierKey }),
    rotation: t.string({
      nullable: true,
      description: "The note, signed by it and by the key before, with which it took over. Null for the first key.",
      resolve: ({ began }) => began?.note,
    }),
    retiredAt: t.field({
      type: "DateTime",
      nullable: true,
      description: "Null for the key that signs now.",
      resolve: ({ ended }) => ended?.at,
    }),
  }),
});

const LedgerType = builder.objectRef<Head>("Ledger").implement({
  description: "The append-only log of every decision and change of state.",
  fields: (t) => ({
    verifierKey: t.string({
      description: "The public key in C2SP signed-note form: name+hash+base64.",
      resolve: ({ signer }) => signer.verifierKey,
    }),
    signingKeys: t.field({
      type: [SigningKeyType],
      description: "Every key that has signed, oldest first.",
      resolve: ({ signer }, _, { gate }) => signingKeys(gate, signer),
    }),
    inclusionProof: t.field({
      type: InclusionProofType,
      description:
        "Proves that an entry is in the tree. Takes AUDIT for all projects; a record's own `proof` does not.",
      args: {
        index: t.arg.string({ required: true, description: "The entry's index." }),
        size: t.arg.string({
          description: "The size of an earlier checkpoint to prove it under. The current one by default.",
        }),
      },
      resolve: (head, args, context) => {
        requireUnlimited(context.credential, "AUDIT");
        const [index, size] = [parseIndex("index", args.index), sizeWithin(head, "size", args.size)];
        if (index >= size) throw badInput(`A tree of ${size} entries has no index ${index}.`);
        return loadProof(index, size === head.size ? head : { size, checkpoint: null }, context);
      },
    }),
    consistencyProof: t.stringList({
      description: "The RFC 6962 proof, as base64 hashes, that the tree of size `to` extends that of size `from`.",
      args: {
        from: t.arg.string({ required: true, description: "The size of a checkpoint that was kept." }),
        to: t.arg.string({ description: "A later size. That of `checkpoint` by default." }),
      },
      resolve: async (head, args, { gate }) => {
        const [from, to] = [sizeWithin(head, "from", args.from), sizeWithin(head, "to", args.to)];
        if (from > to) throw badInput("from is larger than to. Swap them.");
        return (await consistencyProof(gate, from, to)).map(toBase64);
      },
    }),
    checkpoint: t.exposeString("checkpoint", {
      description: "A signed C2SP tlog-checkpoint of the RFC 6962 tree of all entries.",
    }),
    size: t.string({ description: "How many entries the checkpoint covers.", resolve: ({ size }) => String(size) }),
    entries: t.field({
      type: [LedgerEntryType],
      description:
        "Up to `first` entries, starting at index `from`, which is a decimal number. Takes AUDIT for all projects.",
      args: {
        from: t.arg.string({ required: true, description: "The first index." }),
        first: t.arg.int({ required: true, description: "How many entries." }),
      },
      resolve: (_, { from, first }, { gate, credential }) => {
        requireUnlimited(credential, "AUDIT");
        return readEntries(gate, parseIndex("from", from), pageRowsOf(first, gate.limits));
      },
    }),
  }),
});

builder.queryField("ledger", (t) =>
  t.field({ type: LedgerType, description: "The log as it is now.", resolve: (_, __, { gate }) => gate.ledger.head }),
);

builder.mutationFields((t) => ({
  prepareSigningKey: t.string({
    description:
      "Makes signing.next.key in this server's data directory, unless it is there, and gives its verifier key. It signs nothing yet. Takes ADMIN for all projects.",
    resolve: async (_, __, { gate, credential }) => (await prepareSigningKey(gate, credential)).verifierKey,
  }),
  rotateSigningKey: t.field({
    type: LedgerType,
    description:
      "Retires the signing key for the prepared one, or for a new one. A server that lacks the new key refuses every call until it has it. Takes ADMIN for all projects.",
    resolve: async (_, __, { gate, credential }) => {
      await rotateSigningKey(gate, credential);
      return gate.ledger.head;
    },
  }),
}));
