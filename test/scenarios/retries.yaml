# An idempotency key repeats an answer that spent an approval, in case it was lost on its way.
cases:
  the same key and operation get the same receipt:
    - approved: first
    - { ask: first, key: k, expect: { outcome: ALLOW, receipt: R1, replayed: false } }
    - { ask: first, key: k, expect: { outcome: ALLOW, receipt: R1, replayed: true } }
    - { ask: first, key: k, naming: A, expect: { outcome: ALLOW, receipt: R1, replayed: true } }
    - { ask: first, key: other, naming: A, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  a retry takes no further use:
    - { approved: first, vote: { uses: 3 } }
    - { ask: first, key: k }
    - { ask: first, key: k, expect: { replayed: true } }
    - { read: A, expect: { usesSpent: 1 } }

  not after 60 seconds, even with uses left:
    - { approved: first, vote: { uses: 3 } }
    - { ask: first, key: k }
    - wait: 61
    - { ask: first, key: k, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }
    - { read: A, expect: { usesSpent: 1 } }

  not after a rework:
    - approved: first
    - { ask: first, key: k }
    - rework: task-1
    - { ask: first, key: k, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  not after an invocation against the receipt:
    - approved: first
    - { ask: first, key: k }
    - { record: first, receipt: R1 }
    - { ask: first, key: k, expect: { outcome: DENY, codes: [APPROVAL_ALREADY_CONSUMED] } }

  not after a revocation:
    - { approved: first, vote: { uses: 2 } }
    - { ask: first, key: k }
    - revoke: A
    - { ask: first, key: k, expect: { outcome: DENY } }

  not during a freeze, or once the session is closed:
    - approved: first
    - { ask: first, key: k }
    - freeze: { project: own }
    - { ask: first, key: k, expect: { outcome: DENY, codes: [FROZEN] } }
    - lift: F1
    - close: first
    - { ask: first, key: k, expect: { outcome: DENY, codes: [SESSION_CLOSED] } }

  a key belongs to one session:
    - approved: first
    - { ask: first, key: k }
    - { open: second, resumes: first }
    - { ask: second, key: k, expect: { outcome: REQUIRE_APPROVAL, codes: [APPROVAL_ALREADY_CONSUMED] } }

  the same key with another operation is a conflict:
    - approved: first
    - { ask: first, key: k }
    - { ask: first, key: k, targets: [mirror/release], expect: { error: CONFLICT } }
    - { ask: first, key: k, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { error: CONFLICT } }
    - { ask: first, key: k, naming: made-up, targets: [mirror/release], expect: { error: CONFLICT } }

  a key pins only an answer that spent an approval:
    - open: first
    - { ask: first, key: k, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { receipt: R1 } }
    - { ask: first, key: k, operation: { action: fs.read, targets: [/srv/shop/a] }, expect: { receipt: R2 } }
    - { ask: first, key: k, expect: { outcome: REQUIRE_APPROVAL } }
    - approve: A
    - { ask: first, key: k, expect: { outcome: ALLOW, replayed: false } }
