import { graphql } from "../../client/graphql.ts";

export const DECISIONS = graphql(`
  query ($filter: DecisionFilter, $first: Int, $after: String, $whole: Boolean!) {
    decisions(filter: $filter, first: $first, after: $after) {
      nodes {
        id index at outcome policyRevision readerVersion codes reasons @include(if: $whole) { code }
        principal { caller name account { provider id } } session { id project task }
        operation { action digest summary { text omitted } ... @include(if: $whole) { targets params erased } }
        receipt { id approval { id answeredInTerminal votes { kind caller name } } standingGrants { id grantedBy grantedByName } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const APPROVALS = graphql(`
  query ($filter: ApprovalFilter, $first: Int, $after: String, $whole: Boolean!) {
    approvals(filter: $filter, first: $first, after: $after) {
      nodes {
        id status requestedAt votes { kind caller name at } operation { action digest summary { text omitted } ... @include(if: $whole) { targets params erased } }
        requestedIn { id project task principal { caller name account { provider id } } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const SESSIONS = graphql(`
  query ($filter: SessionFilter, $first: Int, $after: String) {
    sessions(filter: $filter, first: $first, after: $after) {
      nodes { id openedAt closedAt project agent role task thread conversation resumes { id } principal { caller name account { provider id } } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const INVOCATIONS = graphql(`
  query ($filter: InvocationFilter, $first: Int, $after: String) {
    invocations(filter: $filter, first: $first, after: $after) {
      nodes { id index at project task name result binding reasons { code } receipt { id } principal { caller name account { provider id } } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const COUNTS = graphql(`
  query ($filter: DecisionFilter, $by: [CountDimension!]!, $timeZone: String) {
    decisionCounts(filter: $filter, by: $by, timeZone: $timeZone) { start outcome code action rule project caller person target count }
  }
`);

export const FINDING_COUNTS = graphql(
  `query ($filter: AuditFindingFilter) { findingCounts(filter: $filter) { kind count meaning } }`,
);

export const FINDINGS = graphql(`
  query ($kind: AuditFindingKind!, $filter: AuditFindingFilter, $first: Int, $after: String, $whole: Boolean!) {
    findings(kind: $kind, filter: $filter, first: $first, after: $after) {
      nodes {
        kind index at
        session { id project task principal { caller name account { provider id } } }
        previousSession { id principal { caller name account { provider id } } }
        invocation { id project task name reasons { code } sessionlessReason principal { caller name account { provider id } } }
        decision { id operation { action digest summary { text omitted } ... @include(if: $whole) { targets params erased } } }
        refusedKey { keyId caller person revoked }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const TIMELINE = graphql(`
  query ($project: String!, $task: String!, $first: Int, $after: String, $whole: Boolean!) {
    timeline(project: $project, task: $task, first: $first, after: $after) {
      nodes {
        kind index at actor actorName comment erased vote { kind } approval { id } standingGrant { id action targets }
        session { id agent resumes { id } parent { id } principal { caller name account { provider id } } }
        accountChangedFrom { id principal { caller name account { provider id } } }
        decision { id outcome codes reasons @include(if: $whole) { code } receipt { id } operation { action digest summary { text omitted } ... @include(if: $whole) { targets params erased } } }
        invocation { id name result binding } mark { id name decisionId }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
