# The eleven conditions for spending an approval, and the differences beyond them.
# Two spend it. Each of the others is refused, and leaves it for the session that asked.
cases:
  1. the session that asked spends it, once:
    - approved: first
    - ask: first
      naming: A
      expect: { outcome: ALLOW, codes: [APPROVAL_GRANTED], approval: A, session: first, executes: work }
    - { read: A, expect: { status: CONSUMED, usesSpent: 1 } }
    - { ask: first, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  2. a resumed session spends it, once:
    - approved: first
    - close: first
    - { open: second, resumes: first }
    - ask: second
      naming: A
      expect:
        outcome: ALLOW
        session: second
        reference: first
        conversation: HOLDS
        authority: HOLDS
        principal: HOLDS
        attribution: HOLDS
    - { open: third, resumes: second }
    - { ask: third, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  3. another project:
    - approved: first
    - { open: second, resumes: first, project: other }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [PROJECT_MISMATCH], authority: BROKEN, says: project has changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  4. another agent:
    - approved: first
    - { open: second, resumes: first, agent: dev-2 }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [AGENT_MISMATCH], authority: BROKEN, says: from dev-1 to dev-2 }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  5. another role:
    - approved: first
    - { open: second, resumes: first, role: tester }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [ROLE_MISMATCH], authority: BROKEN, says: from developer to tester }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  6. another task:
    - approved: first
    - { open: second, resumes: first, task: task-2 }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [TASK_MISMATCH], authority: BROKEN, says: from task-1 to task-2 }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  7. another thread:
    - approved: first
    - { open: second, resumes: first, thread: thread-2 }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [THREAD_MISMATCH], authority: BROKEN, says: from thread-1 to thread-2 }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  8. other params:
    - approved: first
    - ask: first
      naming: A
      params: { branch: release, force: true }
      expect: { outcome: DENY, codes: [FINGERPRINT_CHANGED], authority: BROKEN, says: params have changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  9. another target:
    - approved: first
    - ask: first
      naming: A
      targets: [mirror/release]
      expect: { outcome: DENY, codes: [TARGET_CHANGED], authority: BROKEN, says: targets have changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  10. a snapshot that has moved:
    - approved: first
    - ask: first
      naming: A
      snapshot: { head: 77c01aa }
      expect: { outcome: DENY, codes: [SNAPSHOT_CHANGED], authority: BROKEN, says: snapshot has changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  11. no session:
    - approved: first
    - {
        ask: first,
        sessionId: "",
        naming: A,
        expect: { outcome: DENY, codes: [SESSION_REQUIRED], attribution: BROKEN },
      }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  another workspace:
    - approved: first
    - { open: second, resumes: first, contract: { workspace: /srv/fork } }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [WORKSPACE_CHANGED], authority: BROKEN, says: from /srv/shop to /srv/fork }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  another host:
    - approved: first
    - { open: second, resumes: first, contract: { host: runner-2 } }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [HOST_CHANGED], authority: BROKEN, says: from none to runner-2 }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  other tools:
    - approved: first
    - { open: second, resumes: first, contract: { tools: [shell] } }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [TOOLS_CHANGED], authority: BROKEN, says: tools have changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  another goal:
    - approved: first
    - { open: second, resumes: first, contract: { goal: Ship something else } }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [GOAL_CHANGED], authority: BROKEN, says: goal has changed }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  another account, in the same conversation:
    - approved: first
    - { open: second, resumes: first, account: personal }
    - ask: second
      naming: A
      expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED], conversation: HOLDS, authority: HOLDS, principal: BROKEN }
    - { ask: first, naming: A, expect: { outcome: ALLOW } }

  the same account in another organization:
    - approved: first
    - { open: second, account: { provider: anthropic, id: work, organization: acme } }
    - { ask: second, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }

  an account that is no longer named:
    - approved: first
    - { open: second, resumes: first, account: null }
    - { ask: second, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }

  another caller on the same account:
    - approved: first
    - { key: stranger, permissions: [ACT], attests: [anthropic] }
    - { open: second, resumes: first, by: stranger }
    - { ask: second, naming: A, expect: { outcome: DENY, codes: [PRINCIPAL_CHANGED] } }

  a rotated key is the same caller:
    - approved: first
    - { key: rotated, subject: agent, permissions: [ACT], attests: [anthropic] }
    - { open: second, resumes: first, by: rotated }
    - { ask: second, expect: { outcome: ALLOW, approval: A } }

  with no account on either side, the principal holds but is unproven:
    - { approved: first, account: null }
    - { ask: first, expect: { outcome: ALLOW, principal: HOLDS, principalCodes: [ACCOUNT_UNPROVEN] } }

  another conversation is reported, and does not block:
    - approved: first
    - { open: second, conversation: a-new-chat }
    - { ask: second, expect: { outcome: ALLOW, conversation: BROKEN, authority: HOLDS } }

  the order of keys and of tools is no difference:
    - approved: first
      contract: { workspace: /srv/shop, tools: [edit, shell] }
      operation: { action: git.push, params: { a: 1, b: 2 } }
    - { open: second, contract: { workspace: /srv/shop, tools: [shell, edit, shell] } }
    - { ask: second, operation: { action: git.push, params: { b: 2, a: 1 } }, expect: { outcome: ALLOW } }

  the order of targets is a difference:
    - { approved: first, operation: { action: db.copy, targets: [staging, live] } }
    - ask: first
      naming: A
      operation: { action: db.copy, targets: [live, staging] }
      expect: { outcome: DENY, codes: [TARGET_CHANGED] }

  an operation that needs no approval spends none:
    - approved: first
    - ask: first
      naming: A
      operation: { action: fs.read, targets: [/srv/shop/README.md] }
      expect: { outcome: ALLOW, codes: [OPERATION_ALLOWED], approval: null, authority: NOT_APPLICABLE }
    - { read: A, expect: { status: APPROVED, usesSpent: 0 } }
