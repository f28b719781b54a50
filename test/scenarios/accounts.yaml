# Widened grants, pools of accounts, required accounts and limits.
settings:
  accounts:
    pools:
      rota: { provider: anthropic, ids: [rota-1, rota-2] }
      elsewhere: { provider: anthropic, ids: [work, personal], projects: [another-project] }
    required:
      billing: { actions: [pay] }
      signing: { actions: [sign], assurance: VERIFIED }
      auditors: { roles: [auditor] }
  counters:
    searches: { actions: [agent.note], windowSeconds: 600, maxPerTask: 2 }

cases:
  a grant of three uses gives three receipts:
    - { approved: first, vote: { uses: 3 } }
    - { ask: first, expect: { outcome: ALLOW, receipt: R1 } }
    - { ask: first, expect: { outcome: ALLOW, receipt: R2 } }
    - { read: A, expect: { status: APPROVED, usesSpent: 2 } }
    - { ask: first, expect: { outcome: ALLOW, receipt: R3 } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  a named account is covered, and the receipt says who executed and why:
    - { approved: first, vote: { accounts: [personal] } }
    - { open: second, resumes: first, account: personal }
    - ask: second
      expect:
        outcome: ALLOW
        codes: [APPROVAL_GRANTED, ACCOUNT_COVERED]
        principal: BROKEN
        executes: personal
        says: the approver named this account
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  naming an account covers nothing else:
    - { approved: first, vote: { accounts: [{ provider: anthropic, id: personal, organization: acme }] } }
    - { open: third, account: spare }
    - { ask: third, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }
    - { open: outside, account: { provider: anthropic, id: personal, organization: rival } }
    - { ask: outside, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }
    - { key: stranger, permissions: [ACT], attests: [anthropic] }
    - { open: theirs, by: stranger, account: { provider: anthropic, id: personal, organization: acme } }
    - { ask: theirs, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }
    - { open: named, account: { provider: anthropic, id: personal, organization: acme } }
    - { ask: named, naming: A, snapshot: { head: 77c01aa }, expect: { outcome: DENY, codes: [SNAPSHOT_CHANGED] } }

  accounts of one pool stand in for each other:
    - { open: first, account: rota-1 }
    - ask: first
    - { open: second, resumes: first, account: rota-2 }
    - { ask: second, expect: { codes: [APPROVAL_PENDING], approval: A } }
    - approve: A
    - ask: second
      expect: { codes: [APPROVAL_GRANTED, ACCOUNT_COVERED], principal: BROKEN, executes: rota-2, says: pool rota }

  a pool covers neither an outsider nor an outsider's approval:
    - { approved: first, account: rota-1 }
    - { open: outsider, account: personal }
    - { ask: outsider, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }
    - ask: outsider
    - approve: B
    - { ask: first, naming: B, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }

  a pool holds only in its projects:
    - approved: first
    - { open: second, account: personal }
    - { ask: second, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }

  an action can require an account:
    - { open: first, account: null }
    - { ask: first, operation: { action: pay }, expect: { outcome: DENY, codes: [ACCOUNT_REQUIRED], approval: null } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL } }
    - open: second
    - { ask: second, operation: { action: pay }, expect: { outcome: REQUIRE_APPROVAL } }

  or a verified one:
    - open: first
    - { ask: first, operation: { action: sign }, expect: { outcome: DENY, codes: [ASSURANCE_TOO_LOW] } }

  a requirement reaches what would be allowed, and a sub-agent in another role:
    - { open: first, role: auditor, account: null }
    - { ask: first, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { codes: [ACCOUNT_REQUIRED] } }
    - { open: child, parent: first, agent: helper, account: null }
    - { ask: child, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { codes: [ACCOUNT_REQUIRED] } }

  a limit counts what was allowed within its window:
    - open: first
    - { ask: first, operation: { action: agent.note }, expect: { outcome: ALLOW } }
    - { ask: first, operation: { action: agent.note }, expect: { outcome: ALLOW } }
    - { ask: first, operation: { action: agent.note }, expect: { outcome: DENY, codes: [LIMIT_REACHED] } }
    - { open: second, task: task-2 }
    - { ask: second, operation: { action: agent.note }, expect: { outcome: ALLOW } }
    - wait: 600
    - { ask: first, operation: { action: agent.note }, expect: { outcome: ALLOW } }
