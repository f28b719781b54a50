# The order in which the server looks, and the rules that hold across the table of approvals.
cases:
  a usable grant comes before a rejection:
    - approved: first
    - { open: second, account: personal }
    - ask: second
    - reject: B
    - { ask: second, expect: { outcome: DENY, approval: B } }
    - { ask: first, expect: { outcome: ALLOW, approval: A } }

  a rejection comes before a pending request:
    - open: first
    - ask: first
    - { open: second, account: personal }
    - ask: second
    - reject: B
    - { ask: first, expect: { outcome: DENY, codes: [APPROVAL_REJECTED], approval: B } }

  a pending request comes before a grant that differs:
    - approved: first
    - { open: second, account: personal }
    - { ask: second, expect: { approval: B } }
    - { ask: second, expect: { codes: [APPROVAL_PENDING], approval: B } }

  a grant that differs comes before a newer one that has ended:
    - approved: first
    - { open: second, account: personal }
    - ask: second
    - revoke: B
    - { ask: second, expect: { codes: [PRINCIPAL_CHANGED], approval: C, replaces: A } }

  of those that have ended, the newest is cited:
    - approved: first
    - ask: first
    - ask: first
    - revoke: B
    - { ask: first, expect: { codes: [APPROVAL_REVOKED], approval: C, replaces: B } }
    - { read: C, expect: { earlierRuns: [{ receiptId: R1, result: null }] } }

  a new request names what it replaces, and keeps the differences field by field:
    - approved: first
      operation: { action: git.push, snapshot: { head: 4f2a9c1, remote: { url: a.example, branch: main } } }
    - { open: second, resumes: first, account: personal, contract: { host: runner-2, goal: Ship it } }
    - ask: second
      operation: { action: git.push, snapshot: { head: 4f2a9c1, remote: { url: b.example, branch: main } } }
    - read: B
      expect:
        replaces: A
        codes: [PRINCIPAL_CHANGED, HOST_CHANGED, GOAL_CHANGED, SNAPSHOT_CHANGED]
        earlierRuns: []
        changes:
          - { field: account.id, before: work, after: personal }
          - { field: host, before: null, after: runner-2 }
          - { field: goal, before: null, after: Ship it }
          - { field: snapshot.remote.url, before: a.example, after: b.example }

  a rewritten call is told of the grant that it missed, which is not replaced:
    - approved: first
    - ask: first
      params: { branch: release, verbose: true }
      expect:
        { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_REQUIRED, FINGERPRINT_CHANGED], approval: B, replaces: null }
    - ask: first
      targets: [mirror/release]
      expect: { codes: [APPROVAL_REQUIRED, TARGET_CHANGED], approval: C, replaces: null }
    - approve: B
    - { ask: first, expect: { outcome: ALLOW, approval: A } }

  a spent grant of other work is not cited:
    - approved: first
    - ask: first
    - { ask: first, targets: [mirror/release], expect: { codes: [APPROVAL_REQUIRED] } }

  approving twice is harmless:
    - approved: first
    - { approve: A, uses: 5, expect: { status: APPROVED, usesGranted: 1 } }
    - { read: A, expect: { votes: [{ kind: APPROVE }] } }

  approving what has ended is a conflict:
    - approved: first
    - ask: first
    - { approve: A, expect: { error: CONFLICT, says: CONSUMED } }
    - ask: first
    - revoke: B
    - { approve: B, expect: { error: CONFLICT, says: REVOKED } }
    - ask: first
    - rework: task-1
    - { approve: C, expect: { error: CONFLICT, says: STALE } }
    - ask: first
    - wait: 86400
    - { approve: D, expect: { error: CONFLICT, says: EXPIRED } }
    - ask: first
    - reject: E
    - { approve: E, expect: { error: CONFLICT, says: REJECTED } }

  a grant is revoked and not rejected, and a spent one is neither:
    - approved: first
    - { reject: A, expect: { error: CONFLICT, says: Revoke it instead } }
    - ask: first
    - { revoke: A, expect: { error: CONFLICT } }

  granting one makes the other live ones of the same work stale:
    - approved: first
    - { open: second, account: personal }
    - ask: second
    - { ask: second, snapshot: { head: 77c01aa } }
    - approve: B
    - { read: A, expect: { status: STALE } }
    - { read: C, expect: { status: STALE } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_STALE] } }
    - { ask: second, expect: { outcome: ALLOW, approval: B } }

  spending one does too:
    - approved: first
    - { open: second, account: personal }
    - ask: second
    - { ask: first, expect: { outcome: ALLOW } }
    - { approve: B, expect: { error: CONFLICT, says: STALE } }

  expiry needs no waiter, and is nobody's refusal:
    - open: first
    - ask: first
    - wait: 86400
    - { read: A, expect: { status: EXPIRED, votes: [] } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_EXPIRED], says: Nobody refused } }

  a failed run does not give the approval back:
    - approved: first
    - ask: first
    - { record: first, receipt: R1, result: FAILED }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED], says: FAILED } }

  nor does an unknown result:
    - approved: first
    - ask: first
    - { record: first, receipt: R1, result: UNKNOWN }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED], says: UNKNOWN } }

  a rework leaves other tasks alone:
    - approved: first
    - { approved: second, task: task-2 }
    - { rework: task-2, expect: { stale: [B] } }
    - { ask: first, expect: { outcome: ALLOW } }

  an approval outlives an unrelated change of policy, but a deny beats it and its retry:
    - { approved: first, vote: { uses: 2 } }
    - newSettings: { approvals: { terms: { deploys: { actions: [deploy.*], approvers: 3 } } } }
    - { ask: first, key: k, expect: { outcome: ALLOW, approval: A } }
    - newSettings: { operations: { rules: { no-pushes: { effect: deny, actions: [git.push] } } } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [OPERATION_DENIED] } }
    - { ask: first, key: k, expect: { outcome: DENY, codes: [OPERATION_DENIED] } }
    - { read: A, expect: { status: APPROVED, usesSpent: 1 } }
