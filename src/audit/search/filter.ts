// Turns what a caller asks for into a search that stays within what their credential may read.
import { sql } from "kysely";
import { has } from "../../identity/access.ts";
import { targetKey } from "../../ledger/target-keys.ts";
import type { ApprovalStatus } from "../../model/approval.ts";
import type { Question } from "../../model/decision.ts";
import { badInput, checkId } from "../../model/limits.ts";
import { toName } from "../../model/person.ts";
import type { Credential } from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import { APPROVALS, type List, type Sql } from "./facets.ts";
import type { Criterion, Period, Search } from "./search.ts";

type Given = string | null | undefined;

/** Each field but the period's names a facet. */
export type Filter = Period & {
  continuity?: Partial<Record<Question, Given>> | null | undefined;
  [facet: string]: unknown;
};

const MAX_VALUE_LENGTH = 4_096;

export function searchOf(list: List, credential: Credential, filter: Filter | null | undefined): Search {
  const { since, until, continuity, ...fields } = filter ?? {};
  if (since != null && until != null && since > until) throw badInput("since is later than until. Swap them.");
  const questions = Object.entries(continuity ?? {}).map(([question, status]) => [`continuity.${question}`, status]);
  const asked = ([...Object.entries(fields), ...questions] as [string, Given][]).flatMap(
    ([facet, value]): Criterion[] => {
      if (value == null) return [];
      if (facet === "target") return [[facet, [targetKey(value)]]];
      checkId(`The filter on ${facet}`, value, MAX_VALUE_LENGTH);
      return [[facet, [facet === "person" || facet === "approver" ? toName(value) : value]]];
    },
  );
  const { criteria, tests } = readable(credential);
  const direct = asked.some(([facet]) => list.facets[facet]?.marked === false);
  return { list, since, until, criteria: [...asked, ...criteria], tests, direct };
}

export function approvalSearchOf(
  credential: Credential,
  filter: (Filter & { status?: ApprovalStatus | null | undefined }) | null | undefined,
  now: number,
): Search {
  const { status, ...rest } = filter ?? {};
  const search = searchOf(APPROVALS, credential, rest);
  if (status == null) return search;
  const direct = search.direct || status === "PENDING" || status === "APPROVED";
  return { ...search, direct, tests: [...(search.tests ?? []), hasStatus(status, timestamp(now))] };
}

function hasStatus(status: ApprovalStatus, now: string): Sql {
  if (status === "EXPIRED") return sql`(t.status in ('PENDING', 'APPROVED') and t.expires_at <= ${now})`;
  if (status === "PENDING" || status === "APPROVED") return sql`(t.status = ${status} and t.expires_at > ${now})`;
  return sql`t.status = ${status}`;
}

/** What `mayRead` asks of one record. */
function readable(credential: Credential): { criteria: Criterion[]; tests: Sql[] } {
  const { caller, projects, agents, roles } = credential;
  if (has(credential, "ACT")) {
    const tests = Object.entries({ project: projects, agent: agents, role: roles }).flatMap(([facet, names]) => {
      const column = sql.ref(`t.${facet}`);
      return names === null ? [] : [sql`(${column} is null or ${column} = any(${names}))`];
    });
    return { criteria: [["caller", [caller]]], tests };
  }
  const criteria = (["project", "agent", "role"] as const).flatMap((facet): Criterion[] => {
    const names = credential[`${facet}s`];
    return names === null ? [] : [[facet, names]];
  });
  return { criteria, tests: [] };
}
