# Each state of an approval, when the call names it and when the server has to find it.
cases:
  approved and matching, named:
    - approved: first
    - { ask: first, naming: A, expect: { outcome: ALLOW, codes: [APPROVAL_GRANTED], approval: A } }
    - { read: A, expect: { status: CONSUMED } }

  approved and matching, found:
    - approved: first
    - { ask: first, expect: { outcome: ALLOW, codes: [APPROVAL_GRANTED], approval: A } }
    - { read: A, expect: { status: CONSUMED } }

  pending and matching, named:
    - open: first
    - ask: first
    - { ask: first, naming: A, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_PENDING], approval: A } }

  pending and matching, found:
    - open: first
    - ask: first
    - { open: second, resumes: first }
    - { ask: second, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_PENDING], approval: A } }

  different, named:
    - approved: first
    - { open: second, account: personal, role: tester, contract: { workspace: /srv/fork } }
    - ask: second
      naming: A
      snapshot: { head: 77c01aa }
      expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED, ROLE_MISMATCH, WORKSPACE_CHANGED, SNAPSHOT_CHANGED] }
    - { read: A, expect: { status: APPROVED, usesSpent: 0 } }

  different, found:
    - approved: first
    - { open: second, account: personal, contract: { workspace: /srv/fork } }
    - ask: second
      snapshot: { head: 77c01aa }
      expect:
        outcome: REQUIRE_APPROVAL
        codes: [PRINCIPAL_CHANGED, WORKSPACE_CHANGED, SNAPSHOT_CHANGED]
        approval: B
        replaces: A
    - { read: A, expect: { status: APPROVED, usesSpent: 0 } }

  pending and different, named:
    - open: first
    - ask: first
    - { ask: first, naming: A, snapshot: { head: 77c01aa }, expect: { outcome: DENY, codes: [SNAPSHOT_CHANGED] } }

  pending and different, found:
    - open: first
    - ask: first
    - ask: first
      snapshot: { head: 77c01aa }
      expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED, SNAPSHOT_CHANGED], approval: B, replaces: A }

  granted on terms that the policy no longer accepts, named and then found:
    - approved: first
    - newSettings: { approvals: { defaults: { approvers: 2 } } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_TERMS_CHANGED], says: needs 2 } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_TERMS_CHANGED], approval: B, replaces: A } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_PENDING], approval: B } }
    - { approve: B, expect: { status: PENDING } }
    - { approve: B, by: admin, expect: { status: APPROVED } }
    - { ask: first, expect: { outcome: ALLOW, approval: B } }

  rejected, named:
    - open: first
    - ask: first
    - { reject: A, comment: Not on a Friday }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_REJECTED], says: Not on a Friday } }

  rejected, found in any session and on any account:
    - open: first
    - ask: first
    - { reject: A, comment: Not on a Friday }
    - { open: second, account: personal, contract: { workspace: /srv/fork } }
    - { ask: second, expect: { outcome: DENY, codes: [APPROVAL_REJECTED], approval: A, says: Not on a Friday } }

  a rejection stands until its expiry:
    - open: first
    - ask: first
    - reject: A
    - wait: 86000
    - { ask: first, expect: { outcome: DENY } }
    - wait: 400
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_REJECTED], says: may be asked for again } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED], approval: B, replaces: A } }
    - { read: A, expect: { status: REJECTED } }

  a rejection stands until a rework:
    - open: first
    - ask: first
    - reject: A
    - { rework: task-1, expect: { stale: [] } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED], approval: B } }

  a rejection is of one operation, and a new commit may be asked for:
    - open: first
    - ask: first
    - reject: A
    - { ask: first, snapshot: { head: 77c01aa }, expect: { outcome: REQUIRE_APPROVAL, approval: B, replaces: A } }
    - approve: B
    - { ask: first, expect: { outcome: DENY, codes: [APPROVAL_REJECTED] } }

  spent, named:
    - approved: first
    - ask: first
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED], says: may have run } }

  spent, found:
    - approved: first
    - ask: first
    - { record: first, receipt: R1, result: SUCCEEDED }
    - ask: first
      expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_ALREADY_CONSUMED], approval: B, says: SUCCEEDED }
    - { read: B, expect: { replaces: A, earlierRuns: [{ receiptId: R1, result: SUCCEEDED }] } }

  expired, named:
    - { approved: first, vote: { validForSeconds: 600 } }
    - wait: 600
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_EXPIRED] } }

  expired, found:
    - { approved: first, vote: { validForSeconds: 600 } }
    - wait: 600
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_EXPIRED], approval: B, replaces: A } }

  revoked, named:
    - approved: first
    - revoke: A
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_REVOKED] } }

  revoked, found:
    - approved: first
    - revoke: A
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REVOKED], approval: B, replaces: A } }

  stale, named:
    - approved: first
    - { rework: task-1, expect: { stale: [A] } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_STALE] } }

  stale, found:
    - approved: first
    - rework: task-1
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_STALE], approval: B, replaces: A } }

  absent, named:
    - open: first
    - { ask: first, naming: made-up, expect: { outcome: DENY, codes: [APPROVAL_UNKNOWN], approval: null } }

  an empty id names nothing, and does not fall back to a search:
    - approved: first
    - { ask: first, naming: "", expect: { outcome: DENY, codes: [APPROVAL_UNKNOWN] } }

  outside the caller's projects, named:
    - { open: far, project: other }
    - ask: far
    - { key: local, subject: agent, permissions: [ACT], attests: [anthropic], ownProject: true }
    - { open: near, by: local }
    - { ask: near, naming: A, expect: { outcome: DENY, codes: [APPROVAL_UNKNOWN], approval: null, reference: null } }

  absent, found:
    - open: first
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED], approval: A, replaces: null } }

  another owner's approval is not found:
    - approved: first
    - { open: second, thread: thread-2 }
    - { ask: second, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED], approval: B, replaces: null } }
