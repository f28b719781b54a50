import { SearchCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import type { AuditFindingFilter, AuditFindingKind } from "../../../client/schema.generated.ts";
import { OPERATION_SUMMARY, PRINCIPAL, REASONS } from "../../api/fields.ts";
import { PAGE_INFO, type RowOf, useGraph, usePages } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { OperationLine } from "../../operation/operation-line.tsx";
import { AccountName, Executor, timelineOf, Work } from "../../operation/who.tsx";
import { State } from "../../ui/badge.tsx";
import { Page } from "../../ui/layout.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Column, PagedTable } from "../../ui/table.tsx";
import { Bold, Prose, Text } from "../../ui/text.tsx";
import { Moment } from "../../ui/time.tsx";
import { type FilterName, Filters, useFilter, withParams } from "./filters.tsx";

const COUNTS = graphql("query ($filter: AuditFindingFilter) { findingCounts(filter: $filter) { kind meaning count } }");

const FINDINGS = graphql(`query ($kind: AuditFindingKind!, $filter: AuditFindingFilter, $after: String) {
  page: findings(kind: $kind, filter: $filter, after: $after) {
    nodes { id: index at session { project task agent ${PRINCIPAL} } previousSession { ${PRINCIPAL} }
      decision { id ${OPERATION_SUMMARY} } refusedKey { keyId caller person revoked }
      invocation { id name result project task agent sessionlessReason ${REASONS} ${PRINCIPAL} } }
    ${PAGE_INFO}
  }
}`);

type Finding = RowOf<typeof FINDINGS>;

const NAMES: Record<AuditFindingKind, string> = {
  ACCOUNT_CHANGED: "Account changed",
  INVALID_CLAIM: "False claim",
  NO_RECEIPT: "Ran with no receipt",
  OPERATION_MISMATCH: "Ran something else",
  RECEIPT_REUSED: "Receipt reused",
  NO_RESULT: "No result",
  KEY_REFUSED: "Ended key used",
  SYSTEM_ACTION: "System action",
};

const FILTERS: FilterName[] = [
  "project",
  "task",
  "agent",
  "account",
  "role",
  "thread",
  "person",
  "caller",
  "provider",
  "since",
  "until",
];

const COLUMNS: Column<Finding>[] = [
  { name: "What", main: true, cell: (finding) => <What finding={finding} /> },
  {
    name: "Work",
    cell: ({ session, invocation }) => {
      const work = session ?? invocation;
      return work && <Work of={work} />;
    },
  },
  {
    name: "Account",
    cell: ({ session, invocation }) => {
      const principal = (invocation ?? session)?.principal;
      return principal && <Executor principal={principal} />;
    },
  },
  { name: "Time", cell: ({ at }) => <Moment at={at} /> },
  {
    name: "Actions",
    cell: ({ session, invocation }) => {
      const { project, task } = session ?? invocation ?? {};
      return project && task && <Link href={timelineOf({ project, task })}>Timeline</Link>;
    },
  },
];

export function FindingsPage(): ReactNode {
  const [search] = useSearchParams();
  const filter = useFilter(FILTERS);
  const counts = useGraph(COUNTS, { filter });
  return (
    <Page title="Findings" summary="Records that an auditor may want to look into.">
      <Filters names={FILTERS} />
      <Loaded query={counts}>
        {({ findingCounts }) => {
          const order = Object.keys(NAMES);
          const kinds = findingCounts.toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
          const current =
            kinds.find(({ kind }) => kind === search.get("kind")) ?? kinds.find(({ count }) => count > 0) ?? kinds[0];
          return (
            <>
              <nav className="tiles" aria-label="Kinds of finding">
                {kinds.map(({ kind, count }) => (
                  <Link
                    key={kind}
                    href={withParams(search, { kind })}
                    className={count > 0 && kind !== "SYSTEM_ACTION" ? "card warn" : "card plain"}
                    aria-current={kind === current?.kind ? "page" : undefined}
                  >
                    <b>{count.toLocaleString("en")}</b> {NAMES[kind]}
                  </Link>
                ))}
              </nav>
              {current && <Findings kind={current.kind} meaning={current.meaning} filter={filter} />}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

type FindingsProps = { kind: AuditFindingKind; meaning: string; filter: AuditFindingFilter };

function Findings({ kind, meaning, filter }: FindingsProps): ReactNode {
  const pages = usePages(FINDINGS, { kind, filter });
  return (
    <>
      <div>
        <h2>{NAMES[kind]}</h2>
        <p className="muted">{meaning}</p>
      </div>
      <PagedTable
        label={NAMES[kind]}
        pages={pages}
        columns={COLUMNS}
        empty={
          <Empty icon={SearchCheck} title="None found">
            Choose a longer period to look further back.
          </Empty>
        }
      />
    </>
  );
}

function What({ finding }: { finding: Finding }): ReactNode {
  const { session, previousSession, decision, invocation, refusedKey } = finding;
  if (refusedKey) {
    const { keyId, caller, person, revoked } = refusedKey;
    return (
      <>
        <Bold>{caller}</Bold> {revoked ? "was revoked" : "had expired"}
        <small>
          <Text>{person ? `${keyId}, of ${person}` : keyId}</Text>
        </small>
      </>
    );
  }
  if (!decision && !invocation) {
    const name = (of: Finding["previousSession"]): ReactNode =>
      of?.principal.account ? <AccountName account={of.principal.account} /> : of ? "no account" : "another account";
    return (
      <>
        {name(previousSession)} → {name(session)}
      </>
    );
  }
  return (
    <div className="piece">
      {invocation && (
        <div className="row">
          <Link href={`/invocations/${invocation.id}`}>
            <Bold>{invocation.name}</Bold>
          </Link>
          <State of={invocation.result} />
        </div>
      )}
      {decision && (
        <div>
          <span className="muted">Allowed: </span>
          <OperationLine operation={decision.operation} href={`/decisions/${decision.id}`} />
        </div>
      )}
      {invocation && (
        <small>
          <Prose>{invocation.sessionlessReason ?? invocation.reasons.map(({ message }) => message).join(" ")}</Prose>
        </small>
      )}
    </div>
  );
}
