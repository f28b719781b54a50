import { requireUnlimited } from "../../identity/access.ts";
import type { Head } from "../../ledger/head.ts";
import { readEntries } from "../../ledger/read.ts";
import { builder } from "../builder.ts";
import { checkPageRows, parseIndex } from "../paging.ts";

const LedgerEntryType = builder.objectRef<{ index: number; body: string }>("LedgerEntry").implement({
  description: "One leaf of the log.",
  fields: (t) => ({
    index: t.string({ description: "Decimal, dense, from 0.", resolve: ({ index }) => String(index) }),
    body: t.exposeString("body", { description: "RFC 8785 JSON. Its UTF-8 bytes are the Merkle leaf." }),
  }),
});

export const LedgerType = builder.objectRef<Head>("Ledger").implement({
  description: "The append-only log of every decision and change of state.",
  fields: (t) => ({
    verifierKey: t.string({
      description: "The public key in C2SP signed-note form: name+hash+base64.",
      resolve: (_, __, { gate }) => gate.ledger.signer.verifierKey,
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
        return readEntries(gate.db, parseIndex("from", from), checkPageRows(first, gate.limits));
      },
    }),
  }),
});

builder.queryField("ledger", (t) =>
  t.field({ type: LedgerType, description: "The log as it is now.", resolve: (_, __, { gate }) => gate.ledger.head }),
);
