// Each record's proof and integrity, and the erasure of its content.
import type { ObjectRef } from "@pothos/core";
import { type Erased, type Erasure, erase, findErasures } from "../../audit/erase.ts";
import { checkRecords, type Integrity, type RecordTable } from "../../audit/integrity.ts";
import { checkStretch, MAX_STRETCH_ENTRIES, type Stretch } from "../../audit/stretch.ts";
import type { Decision } from "../../gate/decide/authorize.ts";
import type { DecisionContent } from "../../gate/decide/decision-entry.ts";
import { forbidden, has } from "../../identity/access.ts";
import type { Context } from "../context.ts";
import { ApprovalType } from "./approvals.ts";
import { builder, type Types } from "./builder.ts";
import { connectionOf } from "./connection.ts";
import { DecisionType } from "./decisions.ts";
import { InvocationType } from "./invocations.ts";
import { InclusionProofType, loadProof } from "./ledger.ts";
import { SessionType } from "./sessions.ts";

const IntegrityType = builder.objectRef<Integrity>("Integrity").implement({
  description: "The server's own check of one record against the signed ledger. It is only as honest as the server.",
  fields: (t) => ({
    intact: t.boolean({
      description:
        "True when its entries are the signed ones, their content is unchanged or erased on record, and its row agrees.",
      resolve: ({ problems }) => problems.length === 0,
    }),
    problems: t.exposeStringList("problems", { description: "What is wrong, a sentence each." }),
  }),
});

const ErasureType = builder.objectRef<Erasure>("Erasure").implement({
  description: "The entry that records the removal of some content.",
  fields: (t) => ({
    index: t.string({ description: "Its index in the ledger.", resolve: ({ index }) => String(index) }),
    at: t.expose("at", { type: "DateTime", description: "When." }),
    actor: t.exposeString("actor", { description: "The admin who erased." }),
    actorName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
  }),
});

function addProofs<Shape>(
  type: ObjectRef<Types, Shape>,
  table: RecordTable,
  indexOf: (record: Shape) => number,
  requireEntry?: (record: Shape, context: Context) => Promise<void>,
): void {
  builder.objectFields(type as ObjectRef<Types, unknown>, (t) => ({
    proof: t.field({
      type: InclusionProofType,
      description: "The entry that made it, and what it takes to check that entry without trusting the server.",
      resolve: async (record, _, context) => {
        await requireEntry?.(record as Shape, context);
        return loadProof(indexOf(record as Shape), context.gate.ledger.head, context);
      },
    }),
    integrity: t.field({
      type: IntegrityType,
      description:
        "Whether the database still holds it as it was signed, with its session, approval, votes, standing grants, marks and runs.",
      resolve: async (record, _, { gate, credential, load }) => {
        const check = (_: unknown, indexes: number[]): Promise<Integrity[]> =>
          checkRecords(gate, credential, table, indexes);
        const [found] = await load.rows(`integrity ${table}`, indexOf(record as Shape), check, ({ index }) => index);
        return found as Integrity;
      },
    }),
    erasure: t.field({
      type: ErasureType,
      nullable: true,
      description: "Who erased its content, and when. Null when nobody has.",
      resolve: async (record, _, { load }) =>
        (await load.rows("erasure", indexOf(record as Shape), findErasures, ({ erased }) => erased))[0],
    }),
  }));
}

/** The entry of a call that named another caller's session says whose work that is. */
async function requireOwnSession({ entry, fresh }: Decision, { credential, load }: Context): Promise<void> {
  const { owner, session } = entry.decision;
  if (owner === null || session !== null || !has(credential, "ACT")) return;
  const content = fresh?.content ?? (await load.content<DecisionContent>(entry.index));
  if (await load.session(content?.input.sessionId ?? null)) return;
  throw forbidden("This call named another caller's session, so its entry takes AUDIT.");
}

addProofs(DecisionType, "decisions", ({ entry }) => entry.index, requireOwnSession);
addProofs(ApprovalType, "approvals", ({ index }) => index);
addProofs(SessionType, "sessions", ({ index }) => index);
addProofs(InvocationType, "invocations", ({ index }) => index);

const StretchType = builder.objectRef<Stretch>("CheckedStretch").implement({
  description: "A run of entries, each proved and held against the rows that it makes and that never change.",
  fields: (t) => ({
    entries: t.exposeInt("entries", { description: `How many, up to ${MAX_STRETCH_ENTRIES}.` }),
    wrong: t.int({ description: "How many of them have a problem.", resolve: ({ problems }) => problems.count }),
    problems: t.stringList({
      description: "What is wrong with the first few. Of an entry outside the caller's scope, only its index is told.",
      resolve: ({ problems }) => problems.first.map(({ message }) => message),
    }),
  }),
});

const StretchConnection = connectionOf(StretchType);

builder.queryField("checkedStretches", (t) =>
  t.field({
    type: StretchConnection,
    description:
      "Finds the decisions, votes and runs that were altered, added or deleted in the tables. One stretch a page, newest first. Takes AUDIT.",
    args: {
      since: t.arg({ type: "DateTime", description: "Entries from this time on." }),
      until: t.arg({ type: "DateTime", description: "Entries before this time." }),
      after: t.arg.string({ description: "The cursor after which to start." }),
    },
    resolve: (_, args, { gate, credential }) => checkStretch(gate, credential, args),
  }),
);

const EraseInput = builder.inputType("EraseInput", {
  description: "What to erase: either `decision` or `before`.",
  fields: (t) => ({
    decision: t.id({
      description:
        "Erases this decision's content, that of its retries and of the invocations on its receipt. If it made a request, also the votes' comments and the later decisions that quote one.",
    }),
    before: t.field({
      type: "DateTime",
      description: "Erases all content from before this time, within the caller's projects.",
    }),
    project: t.string({ description: "With `before`, only this project's." }),
    reason: t.string({ required: true, description: "Why. It is kept as the erasure's own content." }),
    dryRun: t.boolean({ description: "Counts what would go, and changes nothing." }),
  }),
});

const ErasedType = builder.objectRef<Erased>("Erased").implement({
  description: "What an erasure did.",
  fields: (t) => ({
    count: t.exposeInt("count", {
      description: "How many entries lost their content. What was gone already is not counted.",
    }),
    entries: t.stringList({
      description: "The indexes of the entries that record it.",
      resolve: ({ entries }) => entries.map(String),
    }),
  }),
});

builder.mutationField("erase", (t) =>
  t.field({
    type: ErasedType,
    description:
      "Removes stored content for good. The entries stay, and the log still verifies. It is safe to repeat. Takes ADMIN.",
    args: { input: t.arg({ type: EraseInput, required: true, description: "What to erase." }) },
    resolve: (_, { input }, { gate, credential }) => erase(gate, credential, input),
  }),
);
