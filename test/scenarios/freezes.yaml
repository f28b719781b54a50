# An emergency stop, and its lifting.
cases:
  a freeze beats an approval and an allow, and its lifting gives both back:
    - approved: first
    - freeze: { project: own }
    - { ask: first, expect: { outcome: DENY, codes: [FROZEN], says: F1 } }
    - { ask: first, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { outcome: DENY, codes: [FROZEN] } }
    - { open: far, project: other }
    - { ask: far, expect: { outcome: REQUIRE_APPROVAL } }
    - lift: F1
    - { ask: first, expect: { outcome: ALLOW, approval: A } }

  an agent, with its sub-agents:
    - open: first
    - { open: child, parent: first, agent: helper }
    - { open: peer, agent: dev-2 }
    - freeze: { agent: dev-1 }
    - { ask: first, expect: { codes: [FROZEN] } }
    - { ask: child, expect: { codes: [FROZEN] } }
    - { ask: peer, expect: { outcome: REQUIRE_APPROVAL } }

  a caller, in sessions opened afterwards too:
    - freeze: { caller: agent }
    - open: first
    - { ask: first, expect: { codes: [FROZEN] } }
    - { key: stranger, permissions: [ACT], attests: [anthropic] }
    - { open: theirs, by: stranger }
    - { ask: theirs, expect: { outcome: REQUIRE_APPROVAL } }

  an account, in any organization, even where a grant names it:
    - { approved: first, vote: { accounts: [personal] } }
    - freeze: { account: personal }
    - { open: second, account: { provider: anthropic, id: personal, organization: acme } }
    - { ask: second, expect: { codes: [FROZEN] } }
    - { ask: first, expect: { outcome: ALLOW } }

  with several fields, a call must match them all:
    - freeze: { agent: dev-1, account: personal }
    - open: first
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL } }
    - { open: second, account: personal }
    - { ask: second, expect: { codes: [FROZEN] } }

  lifting one of two leaves the other:
    - open: first
    - freeze: { project: own }
    - freeze: { account: work }
    - lift: F1
    - { ask: first, expect: { codes: [FROZEN], says: F2 } }

  evidence is still taken:
    - open: first
    - freeze: { project: own }
    - { record: first, expect: { binding: VERIFIED } }

  an admin of one project reaches no further:
    - { key: local, permissions: [ADMIN], ownProject: true }
    - { freeze: { account: work }, by: local, expect: { error: FORBIDDEN } }
    - { freeze: { project: other }, by: local, expect: { error: FORBIDDEN } }
    - { freeze: { project: own }, by: local, expect: { id: F1 } }
    - freeze: { account: work }
    - { lift: F2, by: local, expect: { error: NOT_FOUND } }

  a freeze of nothing is refused:
    - { freeze: {}, expect: { error: BAD_USER_INPUT } }
    - { freeze: { caller: ci }, expect: { error: BAD_USER_INPUT, says: "key:ci" } }
