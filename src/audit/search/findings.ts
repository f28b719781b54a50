// The questions that every audit asks, each as a search of one list.

import { sql } from "kysely";
import type { Credential } from "../../model/principal.ts";
import type { Db } from "../../store/tables.ts";
import { DECISIONS, INVOCATIONS, type List, PREVIOUS_SESSION, REFUSALS, SESSIONS } from "./facets.ts";
import { type Filter, searchOf } from "./filter.ts";
import type { Criterion, Search } from "./search.ts";

const FINDINGS = {
  ACCOUNT_CHANGED: { list: SESSIONS, criterion: ["ACCOUNT_CHANGED", ["yes"]] },
  INVALID_CLAIM: { list: INVOCATIONS, criterion: ["binding", ["INVALID_CLAIM"]] },
  NO_RECEIPT: { list: INVOCATIONS, criterion: ["NO_RECEIPT", ["yes"]] },
  OPERATION_MISMATCH: { list: INVOCATIONS, criterion: ["OPERATION_MISMATCH", ["yes"]] },
  NO_RESULT: { list: DECISIONS, criterion: ["NO_RESULT", ["yes"]] },
  RECEIPT_REUSED: { list: INVOCATIONS, criterion: ["RECEIPT_REUSED", ["yes"]] },
  SYSTEM_ACTION: { list: INVOCATIONS, criterion: ["binding", ["NOT_APPLICABLE"]] },
  KEY_REFUSED: { list: REFUSALS, criterion: null },
} satisfies Record<string, { list: List; criterion: Criterion | null }>;

export type FindingKind = keyof typeof FINDINGS;

export const FINDING_KINDS = Object.keys(FINDINGS) as FindingKind[];

export function findingSearchOf(kind: FindingKind, credential: Credential, filter: Filter | null | undefined): Search {
  const { list, criterion } = FINDINGS[kind];
  const search = searchOf(list, credential, filter);
  return criterion ? { ...search, criteria: [criterion, ...search.criteria] } : search;
}

/** For each of these, the session that it continues under another account. */
export async function findPreviousSessions(db: Db, ids: string[]): Promise<{ id: string; previous: string | null }[]> {
  const previous = sql<string | null>`(select p.id ${PREVIOUS_SESSION})`.as("previous");
  return db.selectFrom("sessions as t").select(["id", previous]).where("id", "in", ids).execute();
}
