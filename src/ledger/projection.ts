// How each entry changes the tables. This is their only writer, so replaying the ledger shows what they must hold.
import type { Offer, VoteKind, Voter } from "../model/approval.ts";
import type { DecisionRecord } from "../model/decision.ts";
import type { Entry } from "../model/events.ts";
import { receiptIdOf } from "../model/ids.ts";
import type { Principal } from "../model/principal.ts";
import { type Owner, ownerOf } from "../model/session.ts";
import type { PrincipalColumns, Projections, SwitchColumns } from "../store/tables.ts";
import { talliesOf } from "./tallies.ts";

export type Insert = { [Table in keyof Projections]: { table: Table; row: Projections[Table] } }[keyof Projections];

export type Update = {
  [Table in keyof Projections]: { table: Table; ids: string[]; set: Partial<Projections[Table]> };
}[keyof Projections];

export type Change = Insert | Update;

const NO_OWNER = { project: null, agent: null, role: null, task: null, thread: null };

export function changesOf(entry: Entry): Change[] {
  const { index, at } = entry;
  switch (entry.type) {
    case "key.created": {
      const { secretDigest, person = null, machine = null, expiresAt = null, ...key } = entry.key;
      const row = { ...key, index, at, person, machine, created_by: entry.actor, secret_digest: secretDigest };
      return [{ table: "api_keys", row: { ...row, expires_at: expiresAt, revoked_at: null } }];
    }
    case "key.renewed":
      return [
        { table: "api_keys", ids: [entry.key], set: { ...entry.scope, expires_at: entry.expiresAt } },
        mention(entry, entry.type, entry.key),
      ];
    case "key.refused":
      return [mention(entry, entry.type, entry.key)];
    case "person.signed_in":
      return [mention(entry, entry.type, entry.actor)];
    case "key.revoked":
      return [{ table: "api_keys", ids: [entry.key], set: { revoked_at: at } }];
    case "person.removed":
      return [{ table: "removals", row: { index, at, id: entry.removal, name: entry.name, restored_at: null } }];
    case "person.restored":
      return [{ table: "removals", ids: [entry.removal], set: { restored_at: at } }];
    case "session.opened": {
      const { session, retry } = entry;
      const { id, conversation } = session;
      const row = { ...ownerOf(session), ...principalColumns(session.principal), id, index, at, conversation };
      const account_organization = session.principal.account?.organization ?? null;
      return [
        { table: "sessions", row: { ...row, account_organization, retry_key: retry?.key ?? null, closed_at: null } },
      ];
    }
    case "session.closed":
      return [
        { table: "sessions", ids: [entry.session], set: { closed_at: at } },
        mention(entry, entry.type, entry.session),
      ];
    case "decision.made":
      return [
        decisionRow(entry),
        ...tallyRows(entry),
        ...requestRows(entry),
        ...spendChanges(entry),
        ...[...new Set(entry.decision.standingGrants)].map((grant) => mention(entry, "grant.used", grant)),
      ];
    case "approval.voted": {
      const { approval, terms, grant } = entry;
      const granted = grant && {
        status: "APPROVED" as const,
        granted_at: at,
        expires_at: grant.expiresAt,
        uses_granted: grant.uses,
        accounts: grant.accounts,
      };
      return [
        voteRow(entry, "APPROVE", entry.offer),
        ...setApprovals(index, [approval], { terms, ...granted }),
        ...setApprovals(index, grant?.stales ?? [], { status: "STALE" }),
      ];
    }
    case "approval.rejected":
      return [
        voteRow(entry, "REJECT", null),
        ...setApprovals(index, [entry.approval], { status: "REJECTED", expires_at: entry.expiresAt }),
      ];
    case "approval.revoked":
      return [voteRow(entry, "REVOKE", null), ...setApprovals(index, [entry.approval], { status: "REVOKED" })];
    case "task.reworked":
      return [
        { table: "reworks", row: { index, at, project: entry.project, task: entry.task } },
        ...setApprovals(index, entry.stales, { status: "STALE" }),
        ...setApprovals(index, entry.rejections, { expires_at: at }),
        { table: "standing_grants", ids: entry.standingGrants, set: { revoked_at: at } },
      ];
    case "grant.issued": {
      const { sessionId, expiresAt, remembered = null, ...grant } = entry.grant;
      const row = { ...grant, remembered, index, at, session_id: sessionId, expires_at: expiresAt, revoked_at: null };
      return [{ table: "standing_grants", row }];
    }
    case "grant.revoked":
      return [
        { table: "standing_grants", ids: [entry.grant], set: { revoked_at: at } },
        mention(entry, entry.type, entry.grant),
      ];
    case "mark.set": {
      const { sessionId, ...mark } = entry.mark;
      const cleared = { cleared_index: null, cleared_at: null, cleared_by: null };
      return [{ table: "marks", row: { ...mark, ...cleared, index, at, session_id: sessionId } }];
    }
    case "mark.cleared":
      return [
        { table: "marks", ids: [entry.mark], set: { cleared_index: index, cleared_at: at, cleared_by: entry.actor } },
        mention(entry, entry.type, entry.mark),
      ];
    case "freeze.set": {
      const { account, person = null, ...freeze } = entry.freeze;
      const columns = { person, account_provider: account?.provider ?? null, account_id: account?.id ?? null };
      return [{ table: "freezes", row: { ...freeze, ...columns, index, at, frozen_by: entry.actor, lifted_at: null } }];
    }
    case "freeze.lifted":
      return [{ table: "freezes", ids: [entry.freeze], set: { lifted_at: at } }];
    case "policy.published": {
      const { base, builtIn, ...revision } = entry.revision;
      const columns = { base_module: base.module, base_settings: base.settings, built_in: builtIn };
      return [{ table: "policy_revisions", row: { ...revision, ...columns, index, at, author: entry.actor } }];
    }
    case "policy.proposed":
      return [
        { table: "policy_proposals", row: { ...switchRow(entry), id: entry.proposal, expires_at: entry.expiresAt } },
      ];
    case "policy.withdrawn":
      return [{ table: "policy_proposals", ids: [entry.proposal], set: { expires_at: at } }];
    case "policy.activated":
      return [{ table: "policy_activations", row: { ...switchRow(entry), proposer: entry.proposer } }];
    case "invocation.recorded":
      return [invocationRow(entry)];
    case "decision.replayed":
      return [mention(entry, entry.type, entry.decision)];
    case "content.erased":
      return entry.ranges.map(([first, last]) => ({
        table: "erasures",
        row: { index, at, actor: entry.actor, first, last },
      }));
    case "signer.rotated":
      return [{ table: "rotations", row: { index, at, note: entry.note } }];
    case "account.refused":
      return [];
  }
}

function principalColumns({ caller, person, account }: Principal): PrincipalColumns {
  return {
    caller,
    person: person ?? null,
    account_provider: account?.provider ?? null,
    account_id: account?.id ?? null,
  };
}

function mention({ index, at }: Entry, kind: Projections["mentions"]["kind"], subject: string): Change {
  return { table: "mentions", row: { index, at, kind, subject } };
}

function setApprovals(index: number, ids: string[], set: Partial<Projections["approvals"]>): Change[] {
  return [{ table: "approvals", ids, set: { ...set, changed_index: index } }];
}

function decisionRow({ index, at, decision }: Entry<"decision.made">): Change {
  const { id, action, actions, operation, outcome, codes, policy, session, approval } = decision;
  const row = {
    index,
    at,
    id,
    action,
    actions,
    operation,
    outcome,
    codes,
    policy,
    session_id: session,
    approval_id: approval,
  };
  // Every decision comes this way, and Object.assign is several times faster than spreading.
  return {
    table: "decisions",
    row: Object.assign(row, decision.owner ?? NO_OWNER, principalColumns(decision.principal), decision.continuity),
  };
}

function tallyRows({ index, at, decision }: Entry<"decision.made">): Change[] {
  if (decision.counters.length === 0) return [];
  return talliesOf(decision, decision.counters, decision.measures).map(({ counter, keys, amount = null }) => {
    const { task: task_key, principal: principal_key, project: project_key = null, value: value_key = null } = keys;
    const row = {
      index,
      at,
      counter,
      outcome: decision.outcome,
      task_key,
      principal_key,
      project_key,
      value_key,
      amount,
    };
    return { table: "tallies", row };
  });
}

/** The row of a request as it is made. */
export function requestRow(entry: Entry<"decision.made">): Projections["approvals"] | null {
  if (!entry.request) return null;
  const { expiresAt, ...request } = entry.request;
  const { owner, session, principal, action, operation } = entry.decision as DecisionRecord & { owner: Owner };
  return Object.assign(request, owner, principalColumns(principal), {
    index: entry.index,
    at: entry.at,
    changed_index: entry.index,
    status: "PENDING" as const,
    session_id: session as string,
    action,
    operation,
    expires_at: expiresAt,
    granted_at: null,
    uses_granted: 0,
    uses_spent: 0,
    accounts: [],
  });
}

function requestRows(entry: Entry<"decision.made">): Change[] {
  const row = requestRow(entry);
  return row ? [{ table: "approvals", row }] : [];
}

function spendChanges({ index, at, decision, spend }: Entry<"decision.made">): Change[] {
  if (!spend) return [];
  const { approval, use, last, stales, retryKey } = spend;
  const row = { index, at, use, approval_id: approval, operation: decision.operation, retry_key: retryKey };
  // A host's word grants the one use that it spends.
  const granted = decision.terminal && { uses_granted: 1 };
  return [
    { table: "spends", row: { ...row, receipt_id: receiptIdOf(decision.id) } },
    ...setApprovals(index, [approval], { ...granted, uses_spent: use, status: last ? "CONSUMED" : "APPROVED" }),
    ...setApprovals(index, stales, { status: "STALE" }),
  ];
}

function switchRow(entry: Entry<"policy.proposed" | "policy.activated">): SwitchColumns {
  const { index, at, actor, revision, pinned, rollback, previous } = entry;
  return { index, at, actor, revision, pinned, rollback, previous };
}

type VoteEntry = { index: number; at: string; approval: string; voter: Voter; via?: string };

function voteRow({ index, at, approval, voter, via }: VoteEntry, kind: VoteKind, offer: Offer | null): Change {
  return {
    table: "votes",
    row: { person: null, ...voter, via: via ?? null, index, at, approval_id: approval, kind, offer },
  };
}

function invocationRow({ index, at, invocation, retry }: Entry<"invocation.recorded">): Change {
  const { id, project, agent, role, task, thread, name, result, operation, binding, codes } = invocation;
  const row = { index, at, id, project, agent, role, task, thread, name, result, operation, binding, codes };
  const links = {
    session_id: invocation.session,
    policy: invocation.policy,
    claimed_receipt_id: invocation.claimedReceipt,
    receipt_id: invocation.receipt,
    retry_key: retry?.key ?? null,
  };
  return { table: "invocations", row: { ...row, ...links, ...principalColumns(invocation.principal) } };
}
