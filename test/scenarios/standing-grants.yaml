# Leave to repeat one action on matching targets, for one task and principal, for a time.
settings:
  operations:
    rules:
      no-live: { effect: deny, actions: [git.push], targets: [origin/live] }
  approvals:
    terms:
      main: { targets: [origin/main], groups: [release] }
      deploys: { actions: [deploy], approvers: 2 }
      payments: { actions: [pay], standingSeconds: 0 }

cases:
  each use has a receipt of its own, in later sessions and other threads too:
    - open: first
    - { grant: first, targets: [origin/*], expect: { id: G1, active: true } }
    - { ask: first, expect: { outcome: ALLOW, codes: [STANDING_GRANT], says: G1, receipt: R1, approval: null } }
    - { open: second, thread: thread-2 }
    - { ask: second, targets: [origin/fix], expect: { outcome: ALLOW, receipt: R2 } }

  it covers only its action and targets:
    - open: first
    - { grant: first, targets: [origin/*] }
    - { ask: first, targets: [mirror/release], expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: first, targets: [origin/a/b], expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: first, targets: [origin/a, mirror/a], expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: first, targets: [], expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: first, operation: { action: git.delete, targets: [origin/a] }, expect: { outcome: REQUIRE_APPROVAL } }

  a target cannot climb out of its pattern:
    - open: first
    - { grant: first, action: net.fetch, targets: ["https://docs.example/public/**"] }
    - {
        ask: first,
        operation: { action: net.fetch, targets: ["https://docs.example/public/a"] },
        expect: { outcome: ALLOW },
      }
    - ask: first
      operation: { action: net.fetch, targets: ["https://docs.example/public/%2E%2e/private"] }
      expect: { outcome: REQUIRE_APPROVAL }
    - ask: first
      operation: { action: net.fetch, targets: ["https://docs.example/public/.\t./private"] }
      expect: { outcome: REQUIRE_APPROVAL }
    - ask: first
      operation: { action: net.fetch, targets: ["https://docs.example/public/..?page=2"] }
      expect: { outcome: REQUIRE_APPROVAL }

  it covers only its task, principal, agent and workspace:
    - open: first
    - { grant: first, targets: ["**"] }
    - { open: task, task: task-2 }
    - { open: account, resumes: first, account: personal }
    - { open: agent, agent: dev-2 }
    - { open: workspace, contract: { workspace: /srv/fork } }
    - { open: child, parent: first }
    - { ask: task, expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: account, expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: agent, expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: workspace, expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: child, expect: { outcome: REQUIRE_APPROVAL } }

  every part of a command that asks must be covered:
    - open: first
    - { grant: first, targets: [origin/*] }
    - ask: first
      operation: { action: shell.exec, params: { cwd: /srv/shop, command: git status && git push origin fix } }
      expect: { outcome: ALLOW, codes: [STANDING_GRANT] }
    - ask: first
      operation: { action: shell.exec, params: { cwd: /srv/shop, command: git push origin fix && npm publish } }
      expect: { outcome: REQUIRE_APPROVAL }

  leave to push is not leave to force a push, or to delete a branch:
    - open: first
    - { grant: first, targets: [origin/*] }
    - ask: first
      operation: { action: shell.exec, params: { cwd: /srv/shop, command: git push --force origin fix } }
      expect: { outcome: REQUIRE_APPROVAL }
    - ask: first
      operation: { action: shell.exec, params: { cwd: /srv/shop, command: git push origin --delete fix } }
      expect: { outcome: REQUIRE_APPROVAL }

  it ends with its time, a revocation or a rework:
    - open: first
    - { grant: first, targets: [origin/*], seconds: 600 }
    - wait: 600
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL } }
    - { grant: first, targets: [origin/*] }
    - { ask: first, expect: { outcome: ALLOW } }
    - { revoke: G2, expect: { active: false } }
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL } }
    - { grant: first, targets: [origin/*] }
    - rework: task-1
    - { ask: first, expect: { outcome: REQUIRE_APPROVAL } }

  it never beats a deny, a rejection or a freeze:
    - open: first
    - ask: first
    - reject: A
    - { grant: first, targets: ["**"] }
    - { ask: first, targets: [origin/live], expect: { outcome: DENY, codes: [OPERATION_DENIED] } }
    - { ask: first, expect: { outcome: DENY, codes: [APPROVAL_REJECTED] } }
    - freeze: { project: own }
    - { ask: first, targets: [origin/fix], expect: { outcome: DENY, codes: [FROZEN] } }

  an approval of the very operation is spent first, and naming one rules a grant out:
    - approved: first
    - { grant: first, targets: ["**"] }
    - { ask: first, expect: { codes: [APPROVAL_GRANTED] } }
    - { ask: first, naming: A, expect: { outcome: DENY } }
    - { ask: first, expect: { codes: [STANDING_GRANT] } }

  the policy bounds it:
    - open: first
    - { grant: first, targets: ["**"], seconds: 28801, expect: { error: FORBIDDEN, says: at most 28800 } }
    - { grant: first, action: pay, targets: ["**"], expect: { error: FORBIDDEN } }
    - { grant: first, action: deploy, targets: ["**"], expect: { error: FORBIDDEN, says: 2 approvers } }
    - { grant: first, targets: [origin/main], expect: { error: FORBIDDEN, says: release } }
    - { grant: first, action: git.*, targets: ["**"], expect: { error: BAD_USER_INPUT } }
    - { grant: first, targets: [], expect: { error: BAD_USER_INPUT } }
    - { key: same-person, subject: agent }
    - { grant: first, targets: ["**"], by: same-person, expect: { error: FORBIDDEN, says: their own } }

  a wide pattern does not reach a target with stricter terms:
    - open: first
    - { grant: first, targets: [origin/*] }
    - { ask: first, targets: [origin/main], expect: { outcome: REQUIRE_APPROVAL } }
    - { ask: first, targets: [origin/main, origin/fix], expect: { outcome: REQUIRE_APPROVAL } }
