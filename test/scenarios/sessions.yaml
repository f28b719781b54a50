# The second step of authorize, and what a resume carries over.
cases:
  a first session has nothing to be compared with:
    - open: first
    - ask: first
      expect: { reference: null, conversation: NOT_APPLICABLE, principal: NOT_APPLICABLE, attribution: HOLDS }

  with no approval in question, the reference is the session that was resumed:
    - open: first
    - { open: second, resumes: first, account: personal }
    - ask: second
      operation: { action: fs.read, targets: [/srv/shop/README.md] }
      expect: { outcome: ALLOW, reference: first, conversation: HOLDS, authority: NOT_APPLICABLE, principal: BROKEN }

  an unknown session:
    - open: first
    - { ask: first, sessionId: made-up, expect: { outcome: DENY, codes: [SESSION_UNKNOWN], approval: null } }

  a session outside the caller's projects is unknown:
    - { key: local, subject: agent, permissions: [ACT], attests: [anthropic], ownProject: true }
    - { open: far, project: other }
    - { open: near, by: local }
    - { ask: near, sessionId: far, expect: { outcome: DENY, codes: [SESSION_UNKNOWN] } }
    - { open: thief, by: local, resumes: far, expect: { error: NOT_FOUND } }

  another caller's session:
    - approved: first
    - { key: stranger, permissions: [ACT], attests: [anthropic] }
    - { open: second, by: stranger }
    - { ask: second, sessionId: first, expect: { outcome: DENY, codes: [SESSION_PRINCIPAL_MISMATCH] } }
    - { read: A, expect: { status: APPROVED } }

  the account is proved on every call:
    - approved: first
    - { ask: first, account: personal, expect: { outcome: DENY, codes: [SESSION_PRINCIPAL_MISMATCH] } }
    - { ask: first, account: null, expect: { outcome: DENY, codes: [SESSION_PRINCIPAL_MISMATCH] } }
    - { ask: first, expect: { outcome: ALLOW } }

  an account id in params is only text:
    - { open: first, account: null }
    - ask: first
      operation: { action: fs.read, targets: [/srv/shop/a], params: { account: { provider: anthropic, id: work } } }
      expect: { outcome: ALLOW }
    - { key: plain, permissions: [ACT] }
    - { open: second, by: plain, expect: { error: FORBIDDEN, says: may not attest anthropic } }

  a closed session:
    - approved: first
    - close: first
    - { ask: first, expect: { outcome: DENY, codes: [SESSION_CLOSED], attribution: BROKEN } }
    - { read: A, expect: { status: APPROVED } }

  a resume restores the contract for the same owner only:
    - open: first
    - { open: second, resumes: first, contract: null, expect: { workspace: /srv/shop, root: first } }
    - { open: third, resumes: second, contract: null, task: task-2, expect: { workspace: null, root: third } }

  a new goal starts a new line:
    - { open: first, contract: { goal: Fix the cart } }
    - { open: second, resumes: first, expect: { root: first } }
    - { open: third, resumes: second, contract: { goal: Rewrite it }, expect: { root: third } }
