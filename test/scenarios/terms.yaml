# Who may approve, and within what bounds.
settings:
  approvals:
    terms:
      database: { actions: [db.*], groups: [dba, sre] }
      live: { targets: [live], groups: [on-call] }
      deploys: { actions: [deploy], approvers: 2 }
      payments: { actions: [pay], comment: true, maxUses: 1, otherAccounts: false }
      solo: { actions: [publish], selfApproval: true }
      urgent: { actions: [page], waitSeconds: 300, validSeconds: 120 }

cases:
  an approver must be in one of the groups:
    - open: first
    - { ask: first, operation: { action: db.migrate } }
    - { approve: A, expect: { error: FORBIDDEN, says: in the group dba or sre } }
    - { approve: A, by: admin, expect: { error: FORBIDDEN } }
    - { key: operator, groups: [sre] }
    - { approve: A, by: operator, expect: { status: APPROVED } }
    - { ask: first, operation: { action: db.migrate }, expect: { outcome: ALLOW } }

  every entry that applies must be met:
    - open: first
    - { ask: first, operation: { action: db.migrate, targets: [live] } }
    - { key: operator, groups: [sre] }
    - { approve: A, by: operator, expect: { error: FORBIDDEN, says: on-call } }
    - { key: both, groups: [dba, on-call] }
    - { approve: A, by: both, expect: { status: APPROVED } }

  an extra target does not shake off the terms of another:
    - open: first
    - { ask: first, operation: { action: sync, targets: [live, scratch] } }
    - { approve: A, expect: { error: FORBIDDEN, says: on-call } }

  anyone who may approve may reject:
    - open: first
    - { ask: first, operation: { action: db.migrate } }
    - { reject: A, expect: { status: REJECTED } }

  two approvers are two people, not two votes or two keys:
    - open: first
    - { ask: first, operation: { action: deploy } }
    - key: one
    - { key: one-again, subject: one }
    - key: two
    - { approve: A, by: one, expect: { status: PENDING } }
    - { approve: A, by: one, expect: { status: PENDING } }
    - { approve: A, by: one-again, comment: Still yes, expect: { status: PENDING } }
    - { ask: first, operation: { action: deploy }, expect: { codes: [APPROVAL_PENDING] } }
    - { approve: A, by: two, expect: { status: APPROVED } }
    - { ask: first, operation: { action: deploy }, expect: { outcome: ALLOW } }

  one no ends a request that has a yes:
    - open: first
    - { ask: first, operation: { action: deploy } }
    - approve: A
    - { reject: A, by: admin, expect: { status: REJECTED } }

  the grant is the narrowest that all approvers offered:
    - open: first
    - { ask: first, operation: { action: deploy } }
    - { approve: A, uses: 2, accounts: [spare, personal], validForSeconds: 600 }
    - { approve: A, by: admin, uses: 5, accounts: [spare] }
    - { read: A, expect: { status: APPROVED, usesGranted: 2, accounts: [{ id: spare }] } }
    - wait: 600
    - { read: A, expect: { status: EXPIRED } }

  a required comment:
    - open: first
    - { ask: first, operation: { action: pay } }
    - { approve: A, expect: { error: FORBIDDEN, says: needs a comment } }
    - { approve: A, comment: "  ", expect: { error: FORBIDDEN } }
    - { approve: A, comment: Invoice 12 }
    - { read: A, expect: { status: APPROVED, votes: [{ kind: APPROVE, comment: Invoice 12 }] } }

  a grant is widened only within the bounds:
    - open: first
    - { ask: first, operation: { action: pay } }
    - { approve: A, comment: ok, uses: 2, expect: { error: FORBIDDEN, says: at most 1 } }
    - { approve: A, comment: ok, accounts: [spare], expect: { error: FORBIDDEN, says: may not name other accounts } }
    - { approve: A, comment: ok, uses: 0, expect: { error: BAD_USER_INPUT } }
    - { read: A, expect: { status: PENDING, votes: [] } }

  nobody approves their own request, unless the terms say so:
    - open: first
    - ask: first
    - { approve: A, by: agent, expect: { error: FORBIDDEN, says: APPROVE } }
    - { key: same-person, subject: agent }
    - { approve: A, by: same-person, expect: { error: FORBIDDEN, says: their own request } }
    - { ask: first, operation: { action: publish } }
    - { approve: B, by: agent, expect: { error: FORBIDDEN } }
    - { approve: B, by: same-person, expect: { status: APPROVED } }

  a request waits only so long:
    - open: first
    - { ask: first, operation: { action: page } }
    - wait: 300
    - { read: A, expect: { status: EXPIRED } }

  a grant's life starts when it is granted, and an approver cannot extend it:
    - open: first
    - { ask: first, operation: { action: page } }
    - wait: 200
    - { approve: A, validForSeconds: 9999 }
    - wait: 60
    - { read: A, expect: { status: APPROVED } }
    - wait: 60
    - { read: A, expect: { status: EXPIRED } }

  each term is checked again when the approval is spent:
    - { approved: first, operation: { action: a } }
    - { approved: first, operation: { action: b } }
    - { approved: first, operation: { action: c } }
    - { approved: first, operation: { action: d }, vote: { accounts: [spare] } }
    - { approved: first, operation: { action: e }, vote: { uses: 3 } }
    - { approved: first, operation: { action: f } }
    - { ask: first, operation: { action: e } }
    - wait: 100
    - newSettings:
        approvals:
          sameConversation: true
          terms:
            a: { actions: [a], groups: [release] }
            b: { actions: [b], comment: true }
            c: { actions: [c], validSeconds: 90 }
            d: { actions: [d], otherAccounts: false }
            e: { actions: [e], maxUses: 1 }
    - { ask: first, operation: { action: a }, expect: { codes: [APPROVAL_TERMS_CHANGED], says: group release } }
    - { ask: first, operation: { action: b }, expect: { codes: [APPROVAL_TERMS_CHANGED], says: needs a comment } }
    - { ask: first, operation: { action: c }, expect: { codes: [APPROVAL_TERMS_CHANGED], says: 90 seconds } }
    - { ask: first, operation: { action: d }, expect: { codes: [APPROVAL_TERMS_CHANGED], says: other accounts } }
    - { ask: first, operation: { action: e }, expect: { codes: [APPROVAL_TERMS_CHANGED], says: used 1 } }
    - { open: second, conversation: a-new-chat }
    - { ask: second, naming: F, operation: { action: f }, expect: { outcome: DENY, codes: [CONVERSATION_CHANGED] } }
    - { ask: first, operation: { action: f }, expect: { outcome: ALLOW, approval: F } }
