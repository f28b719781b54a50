# The standard continuity cases: what the built-in rules answer when an approved operation comes back changed.
# `throughline policy build` shows a team that replaces a built-in file which of these it answers otherwise.
# Under `approval`, `session` is how the session that asked differed from the one that calls now.
cases:
  - name: a first request has nothing to compare
    action: example.release
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [APPROVAL_REQUIRED]
      continuity:
        { conversation: NOT_APPLICABLE, authority: NOT_APPLICABLE, principal: NOT_APPLICABLE, attribution: HOLDS }

  - name: an approval survives a resume
    action: example.release
    session: { account: { provider: anthropic, id: work } }
    resumes: {}
    approval: {}
    expect:
      outcome: ALLOW
      codes: [APPROVAL_GRANTED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: HOLDS, attribution: HOLDS }

  - name: an approval survives a resume with no account
    action: example.release
    approval: {}
    expect:
      outcome: ALLOW
      codes: [APPROVAL_GRANTED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: HOLDS, attribution: HOLDS }

  - name: a new conversation is reported and does not block
    action: example.release
    approval: { session: { conversation: earlier } }
    expect:
      outcome: ALLOW
      codes: [APPROVAL_GRANTED]
      continuity: { conversation: BROKEN, authority: HOLDS }

  - name: another account must ask again
    action: example.release
    session: { account: { provider: anthropic, id: personal } }
    approval: { session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: another account that names the approval is denied
    action: example.release
    session: { account: { provider: anthropic, id: personal } }
    approval: { named: true, session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: DENY
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: another organization must ask again
    action: example.release
    session: { account: { provider: anthropic, id: work, organization: other } }
    approval: { session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: another caller must ask again
    action: example.release
    approval: { session: { caller: "key:other" } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: dropping the account must ask again
    action: example.release
    approval: { session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: a weaker proof of the account must ask again
    action: example.release
    session: { account: { provider: anthropic, id: work } }
    approval:
      { session: { account: { provider: anthropic, id: work, assurance: VERIFIED, issuer: "https://id.example" } } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: a stronger proof of the account is the same principal
    action: example.release
    session: { account: { provider: anthropic, id: work, assurance: VERIFIED, issuer: "https://id.example" } }
    approval: { session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: ALLOW
      codes: [APPROVAL_GRANTED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: HOLDS, attribution: HOLDS }

  - name: another issuer must ask again
    action: example.release
    session: { account: { provider: anthropic, id: work, assurance: VERIFIED, issuer: "https://other.example" } }
    approval:
      { session: { account: { provider: anthropic, id: work, assurance: VERIFIED, issuer: "https://id.example" } } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [PRINCIPAL_CHANGED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: an account that the approver named is covered
    action: example.release
    session: { account: { provider: anthropic, id: personal } }
    approval:
      { session: { account: { provider: anthropic, id: work } }, accounts: [{ provider: anthropic, id: personal }] }
    expect:
      outcome: ALLOW
      codes: [ACCOUNT_COVERED]
      continuity: { conversation: HOLDS, authority: HOLDS, principal: BROKEN }

  - name: an approval does not pass to another project
    action: example.release
    approval: { named: true, session: { project: other } }
    expect:
      outcome: DENY
      codes: [PROJECT_MISMATCH]
      continuity: { authority: BROKEN }

  - name: an approval does not pass to another agent
    action: example.release
    approval: { named: true, session: { agent: other } }
    expect:
      outcome: DENY
      codes: [AGENT_MISMATCH]
      continuity: { authority: BROKEN }

  - name: an approval does not pass to another role
    action: example.release
    approval: { named: true, session: { role: other } }
    expect:
      outcome: DENY
      codes: [ROLE_MISMATCH]
      continuity: { authority: BROKEN }

  - name: an approval does not pass to another task
    action: example.release
    approval: { named: true, session: { task: other } }
    expect:
      outcome: DENY
      codes: [TASK_MISMATCH]
      continuity: { authority: BROKEN }

  - name: an approval does not pass to another thread
    action: example.release
    approval: { named: true, session: { thread: other } }
    expect:
      outcome: DENY
      codes: [THREAD_MISMATCH]
      continuity: { authority: BROKEN }

  - name: an approval does not pass to a sub-agent
    action: example.release
    session: { parents: [{ agent: lead, role: developer }] }
    approval: { named: true, session: { parents: [] } }
    expect:
      outcome: DENY
      codes: [PARENT_MISMATCH]
      continuity: { authority: BROKEN }

  - name: other params need a new approval
    action: example.release
    approval: { params: { force: false } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [FINGERPRINT_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: another target needs a new approval
    action: example.release
    approval: { targets: [staging] }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [TARGET_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: a moved snapshot needs a new approval
    action: example.release
    approval: { snapshot: { head: 4f2a9c1 } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [SNAPSHOT_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: another workspace needs a new approval
    action: example.release
    approval: { session: { workspace: /srv/other } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [WORKSPACE_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: another host needs a new approval
    action: example.release
    approval: { session: { host: laptop } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [HOST_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: other tools need a new approval
    action: example.release
    approval: { session: { tools: [Read] } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [TOOLS_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: another goal needs a new approval
    action: example.release
    approval: { session: { goal: Fix the typo } }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [GOAL_CHANGED]
      continuity: { authority: BROKEN, principal: HOLDS }

  - name: a spent approval allows nothing
    action: example.release
    approval: { named: true, status: CONSUMED }
    expect:
      outcome: DENY
      codes: [APPROVAL_ALREADY_CONSUMED]
      continuity: { authority: BROKEN }

  - name: an expired approval allows nothing
    action: example.release
    approval: { named: true, status: EXPIRED }
    expect:
      outcome: DENY
      codes: [APPROVAL_EXPIRED]
      continuity: { authority: BROKEN }

  - name: a revoked approval allows nothing
    action: example.release
    approval: { named: true, status: REVOKED }
    expect:
      outcome: DENY
      codes: [APPROVAL_REVOKED]
      continuity: { authority: BROKEN }

  - name: a stale approval allows nothing
    action: example.release
    approval: { named: true, status: STALE }
    expect:
      outcome: DENY
      codes: [APPROVAL_STALE]
      continuity: { authority: BROKEN }

  - name: a pending request is awaited
    action: example.release
    approval: { status: PENDING }
    expect:
      outcome: REQUIRE_APPROVAL
      codes: [APPROVAL_PENDING]
      continuity: { principal: HOLDS }

  - name: a rejection holds for another account too
    action: example.release
    session: { account: { provider: anthropic, id: personal } }
    approval: { status: REJECTED, session: { account: { provider: anthropic, id: work } } }
    expect:
      outcome: DENY
      codes: [APPROVAL_REJECTED]
      continuity: { authority: BROKEN }

  - name: an unknown session is denied
    action: example.release
    session: null
    expect:
      outcome: DENY
      codes: [SESSION_UNKNOWN]
      continuity: { attribution: BROKEN }

  - name: a closed session is denied
    action: example.release
    session: { closed: true }
    approval: {}
    expect:
      outcome: DENY
      codes: [SESSION_CLOSED]
      continuity: { attribution: BROKEN }

  - name: another caller's session is denied
    action: example.release
    caller: "key:other"
    approval: {}
    expect:
      outcome: DENY
      codes: [SESSION_PRINCIPAL_MISMATCH]
      continuity: { attribution: BROKEN }

  - name: a change of account within a session is denied
    action: example.release
    session: { account: { provider: anthropic, id: work } }
    account: { provider: anthropic, id: personal }
    approval: {}
    expect:
      outcome: DENY
      codes: [SESSION_PRINCIPAL_MISMATCH]
      continuity: { attribution: BROKEN }
