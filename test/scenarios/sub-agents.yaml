# A child inherits no approval, and gets no more than its parent would.
settings:
  operations:
    rules:
      reviewers-only-read: { effect: deny, roles: [reviewer], actions: [fs.write] }
      no-migrations: { effect: deny, actions: [fs.write], targets: [migrations/**] }
      releasers-push: { effect: allow, roles: [releaser], actions: [git.push] }
  approvals:
    terms:
      two: { agents: [lead], approvers: 2, comment: true }
      loose: { agents: [lax], selfApproval: true, maxUses: 50 }
  counters:
    notes: { agents: [lead], actions: [agent.note], windowSeconds: 600, maxPerTask: 2 }

cases:
  a child is held to the terms of every agent above it:
    - { open: parent, agent: lead }
    - { open: child, parent: parent, agent: helper }
    - { open: grandchild, parent: child, agent: scribe }
    - { ask: grandchild, expect: { outcome: REQUIRE_APPROVAL } }
    - { approve: A, expect: { error: FORBIDDEN, says: needs a comment } }
    - { approve: A, comment: Fine, expect: { status: PENDING } }
    - { ask: grandchild, expect: { outcome: REQUIRE_APPROVAL, approval: A } }
    - { key: second }
    - { approve: A, by: second, comment: Fine, expect: { status: APPROVED } }
    - { ask: grandchild, expect: { outcome: ALLOW, approval: A } }

  and takes no looser terms from a name of its own:
    - open: parent
    - { open: child, parent: parent, agent: lax }
    - ask: child
    - { approve: A, uses: 50, expect: { error: FORBIDDEN, says: uses } }

  a child counts against its parent's limit, whatever task it names:
    - { open: parent, agent: lead }
    - { open: child, parent: parent, agent: helper, task: errand }
    - { ask: parent, operation: &note { action: agent.note }, expect: { outcome: ALLOW } }
    - { ask: child, operation: *note, expect: { outcome: ALLOW } }
    - { ask: child, operation: *note, expect: { codes: [LIMIT_REACHED] } }
    - { ask: parent, operation: *note, expect: { codes: [LIMIT_REACHED] } }

  a rejection stops a sibling of the same kind, and no other:
    - open: parent
    - { open: one, parent: parent, agent: helper, thread: one }
    - ask: one
    - { reject: A, comment: Not yet }
    - { open: two, parent: parent, agent: helper, thread: two }
    - { ask: two, expect: { outcome: DENY, codes: [APPROVAL_REJECTED], says: Not yet } }
    - { open: other, parent: parent, agent: scribe, thread: three }
    - { ask: other, expect: { outcome: REQUIRE_APPROVAL } }

  a child with the very same owner inherits no approval:
    - approved: parent
    - { open: child, parent: parent }
    - { ask: child, naming: A, expect: { outcome: DENY, codes: [PARENT_MISMATCH], says: parent agents } }
    - { ask: child, expect: { outcome: REQUIRE_APPROVAL, approval: B } }
    - { ask: parent, expect: { outcome: ALLOW, approval: A } }

  nor does a parent get its child's:
    - open: parent
    - { approved: child, parent: parent }
    - { ask: parent, naming: A, expect: { outcome: DENY, codes: [PARENT_MISMATCH] } }

  a child's approval survives a resume of both:
    - open: parent
    - { approved: child, parent: parent, agent: helper }
    - { open: parent-again, resumes: parent }
    - { open: child-again, resumes: child, parent: parent-again, agent: helper }
    - { ask: child-again, expect: { outcome: ALLOW, approval: A } }

  what a parent is denied, its children and theirs are denied, even after a resume:
    - { open: parent, role: reviewer }
    - { open: child, parent: parent, agent: helper }
    - { open: grandchild, parent: child, agent: scribe }
    - { open: again, resumes: grandchild, agent: scribe, expect: { parent: child } }
    - { ask: child, operation: &write { action: fs.write, targets: [/srv/shop/a] }, expect: { codes: [PARENT_DENIED] } }
    - { ask: again, operation: *write, expect: { outcome: DENY, codes: [PARENT_DENIED] } }
    - { open: free, agent: helper }
    - { ask: free, operation: *write, expect: { outcome: ALLOW } }

  what a parent is asked, its child is asked:
    - open: parent
    - { open: child, parent: parent, role: releaser }
    - { ask: child, expect: { outcome: REQUIRE_APPROVAL } }
    - { open: free, role: releaser, thread: thread-2 }
    - { ask: free, expect: { outcome: ALLOW } }

  a child cannot leave its parent's workspace by declaring another:
    - open: parent
    - { open: child, parent: parent, contract: { workspace: /srv/other } }
    - { ask: child, operation: { action: fs.write, targets: [/srv/other/a] }, expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: child, operation: { action: fs.write, targets: [a] }, expect: { outcome: REQUIRE_APPROVAL } }

  nor step around a rule by declaring one further in:
    - open: parent
    - { open: child, parent: parent, contract: { workspace: /srv/shop/migrations } }
    - { ask: child, operation: { action: fs.write, targets: [drop.sql] }, expect: { codes: [PARENT_DENIED] } }

  a child works freely in a part of its parent's workspace, and is held to that part:
    - open: parent
    - { open: child, parent: parent, contract: { workspace: /srv/shop/web } }
    - { ask: child, operation: { action: fs.write, targets: [page.html] }, expect: { outcome: ALLOW } }
    - { ask: child, operation: { action: shell.exec, params: { command: ls && npm test } }, expect: { outcome: ALLOW } }
    - { ask: child, operation: { action: fs.write, targets: [/srv/shop/a] }, expect: { outcome: REQUIRE_APPROVAL } }

  a rejection of the parent's request stops the child:
    - open: parent
    - ask: parent
    - { reject: A, comment: Not yet }
    - { open: child, parent: parent, agent: helper }
    - { ask: child, expect: { outcome: DENY, codes: [PARENT_DENIED], says: Not yet } }

  a parent is the same caller's, in the same project:
    - open: parent
    - { key: stranger, permissions: [ACT], attests: [anthropic] }
    - { open: child, parent: parent, by: stranger, expect: { error: FORBIDDEN } }
    - { open: child, parent: parent, project: other, expect: { error: BAD_USER_INPUT } }
    - { open: child, parent: made-up, expect: { error: NOT_FOUND } }
