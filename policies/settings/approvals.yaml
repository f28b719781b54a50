approvals:
  # The terms of any part of an operation for which no entry under `terms` sets them.
  defaults:
    groups: [] # anyone who may APPROVE in the project
    approvers: 1
    comment: false
    selfApproval: false
    waitSeconds: 86400 # how long a request waits, and how long a rejection stands
    validSeconds: 86400 # how long a grant lasts
    maxUses: 10 # the most that an approver may offer; a grant has one use unless widened
    otherAccounts: true # whether an approver may name other accounts
    standingSeconds: 28800 # the longest standing grant; 0 forbids them
    # `always` is on unless set: what is merely unknown may be remembered for the project.
    # `terminal`, unless set, is on for what is merely unknown in the balanced profile, and off otherwise.
  terms: {}
  remembered: {} # by project and action, the patterns that `throughline grants export` prints
  sameConversation: false

accounts:
  required: {}
  pools: {}

counters: {}

marks: {}
