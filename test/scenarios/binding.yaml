# The eight conditions for binding a record to a session, and when its receipt is linked.
cases:
  1. the session that ran it:
    - open: first
    - { record: first, expect: { binding: VERIFIED, codes: [], session: first, receipt: null } }

  2. a resumed session is its own evidence:
    - open: first
    - { open: second, resumes: first }
    - { record: second, expect: { binding: VERIFIED, session: second } }

  3. a session that was never registered:
    - record: made-up
      expect: { binding: INVALID_CLAIM, codes: [SESSION_UNKNOWN], session: null, claimedSessionId: made-up }

  4. another agent:
    - open: first
    - { record: first, agent: dev-2, expect: { binding: INVALID_CLAIM, codes: [AGENT_MISMATCH], session: null } }

  5. another task:
    - open: first
    - { record: first, task: task-2, expect: { binding: INVALID_CLAIM, codes: [TASK_MISMATCH] } }

  6. another thread:
    - open: first
    - { record: first, thread: thread-2, expect: { binding: INVALID_CLAIM, codes: [THREAD_MISMATCH] } }

  7. no session, and a reason:
    - record: null
      sessionlessReason: Log rotation
      expect: { binding: NOT_APPLICABLE, codes: [], sessionlessReason: Log rotation }

  8. no session, and no reason:
    - { record: null, expect: { binding: INVALID_CLAIM, codes: [SESSION_REQUIRED] } }

  a blank reason is none:
    - { record: "", sessionlessReason: " \t ", expect: { binding: INVALID_CLAIM, codes: [SESSION_REQUIRED] } }

  a reason does not excuse a false session:
    - { record: made-up, sessionlessReason: Log rotation, expect: { binding: INVALID_CLAIM, codes: [SESSION_UNKNOWN] } }

  a closed session:
    - open: first
    - close: first
    - { record: first, expect: { binding: VERIFIED } }

  every mismatch is given:
    - open: first
    - record: first
      project: other
      task: null
      account: personal
      expect: { binding: INVALID_CLAIM, codes: [PROJECT_MISMATCH, TASK_MISMATCH, SESSION_PRINCIPAL_MISMATCH] }

  a receipt is linked, in a later session too:
    - approved: first
    - ask: first
    - { open: second, resumes: first }
    - { record: second, receipt: R1, expect: { binding: VERIFIED, codes: [], receipt: R1 } }

  another principal's or owner's receipt is not, and gives its run no result:
    - approved: first
    - ask: first
    - { open: second, account: personal }
    - record: second
      account: personal
      receipt: R1
      result: SUCCEEDED
      expect: { binding: VERIFIED, codes: [RECEIPT_MISMATCH], receipt: null }
    - { open: third, role: tester }
    - { record: third, receipt: R1, result: SUCCEEDED, expect: { codes: [RECEIPT_MISMATCH], receipt: null } }
    - { record: first, agent: dev-2, receipt: R1, expect: { binding: INVALID_CLAIM, receipt: null } }
    - { read: A, expect: { runs: [{ receiptId: R1, result: null }] } }

  a receipt that was never issued:
    - open: first
    - { record: first, receipt: made-up, expect: { binding: VERIFIED, codes: [RECEIPT_UNKNOWN], receipt: null } }
