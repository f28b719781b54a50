// What the ledger says of approvals, as the events that webhooks carry.

import { sql } from "kysely";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { Comment } from "../gate/decide/state.ts";
import type { Gate } from "../gate/gate.ts";
import { findApprovals, findSessions } from "../gate/records.ts";
import { readContent, readEntry } from "../ledger/read.ts";
import type { Entry } from "../model/events.ts";
import { isJsonObject } from "../model/json.ts";
import type { Operation } from "../model/operation.ts";
import { personField } from "../model/person.ts";
import type { Principal } from "../model/principal.ts";
import { type Owner, ownerOf } from "../model/session.ts";
import { hasTrait } from "../model/traits.ts";
import type { Db } from "../store/tables.ts";
import type { WebhookEvent } from "./settings.ts";

export type News = {
  type: WebhookEvent;
  timestamp: string;
  data: {
    index: number;
    actor: string;
    person?: string;
    comment: string | null;
    approval: Owner & {
      id: string;
      url: string;
      principal: Principal | undefined;
      action: string;
      operation: string;
      /** The command or the targets, whole, or else null: a part of one could mislead. */
      summary: string | null;
      codes: string[];
      replaces: string | null;
    };
  };
};

const MAX_SUMMARY_LENGTH = 1_000;

/** The first entry from this index on that may be news. Plain decisions, which are most of the ledger, are not read. */
export async function nextCandidate(db: Db, from: number): Promise<number | null> {
  const { rows } = await sql<{ index: number | null }>`select least(
    (select min(index) from approvals where index >= ${from}),
    (select min(index) from votes where index >= ${from}),
    (select min(index) from spends where index >= ${from})) as index`.execute(db);
  return rows[0]?.index ?? null;
}

export async function newsAt({ db, publicUrl }: Gate, index: number): Promise<News | null> {
  const entry = await readEntry(db, index);
  const [type, id] = eventOf(entry) ?? [];
  const [approval] = id === undefined ? [] : await findApprovals(db, [id]);
  if (!type || !approval) return null;
  const [session] = await findSessions(db, [approval.sessionId]);
  const asked = await readContent<DecisionContent>(db, approval.index);
  const comment = entry.type === "decision.made" ? null : ((await readContent<Comment>(db, index))?.comment ?? null);
  return {
    type,
    timestamp: entry.at,
    data: {
      index,
      actor: entry.actor,
      ...personField(entry),
      comment,
      approval: {
        id: approval.id,
        url: `${publicUrl}/approvals/${approval.id}`,
        ...ownerOf(approval),
        principal: session?.principal,
        action: approval.action,
        operation: approval.digests.operation,
        summary: asked && summaryOf(asked.input.operation),
        codes: (await readEntry<"decision.made">(db, approval.index)).decision.codes,
        replaces: approval.replaces,
      },
    },
  };
}

function eventOf(entry: Entry): [WebhookEvent, string] | null {
  if (!hasTrait(entry, "news")) return null;
  switch (entry.type) {
    case "decision.made":
      if (entry.request) return ["approval.requested", entry.request.id];
      return entry.spend && ["approval.spent", entry.spend.approval];
    case "approval.voted":
      return entry.grant && ["approval.granted", entry.approval];
    case "approval.rejected":
    case "approval.revoked":
      return [entry.type, entry.approval];
  }
}

function summaryOf({ action, targets, params }: Operation): string | null {
  const isCommand = action === "shell.exec" && isJsonObject(params) && typeof params.command === "string";
  const summary = isCommand ? (params.command as string) : targets.join(" ");
  return summary !== "" && summary.length <= MAX_SUMMARY_LENGTH ? summary : null;
}
