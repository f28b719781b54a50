import { countRows } from "../../audit/search/counts.ts";
import { FINDING_KINDS, type FindingKind, findingSearchOf, findPreviousSessions } from "../../audit/search/findings.ts";
import { searchPage } from "../../audit/search/pages.ts";
import { requirePermission } from "../../identity/access.ts";
import { parseEntry } from "../../ledger/read.ts";
import type { Entry } from "../../model/events.ts";
import { decisionIdOf } from "../../model/ids.ts";
import type { Session } from "../../model/session.ts";
import type { Context } from "../context.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";
import { DecisionType, loadDecision } from "./decisions.ts";
import { AuditFindingFilter } from "./history-filters.ts";
import { InvocationType } from "./invocations.ts";
import { SessionType } from "./sessions.ts";

type Found = Entry<"session.opened" | "decision.made" | "invocation.recorded" | "key.refused">;

const MEANINGS: Record<FindingKind, string> = {
  ACCOUNT_CHANGED:
    "A session has another account than the one that it resumes, or the one before it in its conversation.",
  INVALID_CLAIM: "An invocation claims a session that is not its own, or names none and gives no reason.",
  NO_RECEIPT: "An invocation ran in its own session with no receipt that is its own, as when a hook is skipped.",
  OPERATION_MISMATCH: "An invocation reports another operation than its receipt allowed.",
  NO_RESULT: "An approval was spent, and no invocation has been recorded against the receipt.",
  RECEIPT_REUSED: "An invocation holds a receipt that an earlier one had used.",
  SYSTEM_ACTION: "An invocation has no session and says why. This is no false claim.",
  KEY_REFUSED: "A call came with a key that was revoked or had expired. A key is listed at most once an hour.",
};

const KindType = describedEnum<FindingKind>("AuditFindingKind", "What an auditor may want to look into.", MEANINGS);

/** The session that this one continues under another account, if the caller may read it. */
export async function previousSession(id: string, { load }: Context): Promise<Session | null> {
  const [pair] = await load.rows("previous session", id, findPreviousSessions, (row) => row.id);
  return load.session(pair?.previous ?? null);
}

function sessionIdOf(entry: Found): string | null {
  if (entry.type === "key.refused") return null;
  if (entry.type === "session.opened") return entry.session.id;
  return entry.type === "decision.made" ? entry.decision.session : entry.invocation.session;
}

const RefusedKeyType = builder.objectRef<Entry<"key.refused">>("RefusedKey").implement({
  description: "A key that was used after it had ended.",
  fields: (t) => ({
    keyId: t.exposeID("key", { description: "Names the key. It is no secret." }),
    caller: t.exposeString("actor", { description: "`key:SUBJECT`. Anyone who has the key may have sent it." }),
    person: t.exposeString("person", { nullable: true, description: "The person whose key it was." }),
    revoked: t.boolean({
      description: "True if it had been revoked, and false if it had only expired.",
      resolve: ({ cause }) => cause === "REVOKED",
    }),
  }),
});

const FindingType = builder.objectRef<{ kind: FindingKind; entry: Found }>("AuditFinding").implement({
  description: "One record that an auditor may want to look into.",
  fields: (t) => ({
    kind: t.expose("kind", { type: KindType, description: "What was found." }),
    at: t.field({ type: "DateTime", description: "When the record was made.", resolve: ({ entry }) => entry.at }),
    index: t.string({ description: "Its entry's index in the ledger.", resolve: ({ entry }) => String(entry.index) }),
    session: t.field({
      type: SessionType,
      nullable: true,
      description: "The session that it happened in. Null for INVALID_CLAIM, SYSTEM_ACTION and KEY_REFUSED.",
      resolve: ({ entry }, _, { load }) => load.session(sessionIdOf(entry)),
    }),
    previousSession: t.field({
      type: SessionType,
      nullable: true,
      description: "For ACCOUNT_CHANGED, the session that had the other account, if the caller may read it.",
      resolve: ({ entry }, _, context) =>
        entry.type === "session.opened" ? previousSession(entry.session.id, context) : null,
    }),
    invocation: t.field({
      type: InvocationType,
      nullable: true,
      description: "The invocation. Null for ACCOUNT_CHANGED, NO_RESULT and KEY_REFUSED.",
      resolve: ({ entry }) => (entry.type === "invocation.recorded" ? entry : null),
    }),
    refusedKey: t.field({
      type: RefusedKeyType,
      nullable: true,
      description: "The key, for KEY_REFUSED.",
      resolve: ({ entry }) => (entry.type === "key.refused" ? entry : null),
    }),
    decision: t.field({
      type: DecisionType,
      nullable: true,
      description: "The decision that gave the receipt, for OPERATION_MISMATCH, NO_RESULT and RECEIPT_REUSED.",
      resolve: ({ entry }, _, context) => {
        if (entry.type === "decision.made") return { entry, replayed: false };
        const id = entry.type === "invocation.recorded" && decisionIdOf(entry.invocation.receipt ?? "");
        return id ? loadDecision(id, context) : null;
      },
    }),
  }),
});

const FindingCountType = builder.objectRef<{ kind: FindingKind; count: number }>("AuditFindingCount").implement({
  description: "How many findings of one kind there are.",
  fields: (t) => ({
    kind: t.expose("kind", { type: KindType, description: "The kind." }),
    meaning: t.string({ description: "What it means, in a sentence.", resolve: ({ kind }) => MEANINGS[kind] }),
    count: t.exposeInt("count", { description: "How many." }),
  }),
});

const FindingConnection = connectionOf(FindingType);

builder.queryFields((t) => ({
  findings: t.field({
    type: FindingConnection,
    description: "The findings of one kind, newest first. Takes AUDIT.",
    args: {
      kind: t.arg({ type: KindType, required: true, description: "Which kind." }),
      filter: t.arg({ type: AuditFindingFilter, description: "Among which records." }),
      ...pageArgs(t.arg),
    },
    resolve: (_, { kind, filter, ...page }, { gate, credential }) => {
      requirePermission(credential, "AUDIT");
      const search = findingSearchOf(kind, credential, filter);
      return searchPage(gate, search, page, (row) => ({ kind, entry: parseEntry(row) as Found }));
    },
  }),
  findingCounts: t.field({
    type: [FindingCountType],
    description: "A count for every kind of finding. Takes AUDIT.",
    args: { filter: t.arg({ type: AuditFindingFilter, description: "Among which records." }) },
    resolve: async (_, { filter }, { gate, credential }) => {
      requirePermission(credential, "AUDIT");
      const { size } = gate.ledger.head;
      const counts = [];
      for (const kind of FINDING_KINDS) {
        counts.push({ kind, count: await countRows(gate, findingSearchOf(kind, credential, filter), size) });
      }
      return counts;
    },
  }),
}));
