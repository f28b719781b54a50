# yaml-language-server: $schema=schemas/settings.json
# For a support agent that reads tickets, writes to customers and refunds. Put your own actions in place of these.
operations:
  actions: { ticket.read: allow, refund.create: allow, email.send: allow }
  rules:
    large-refunds: { effect: ask, actions: [refund.create], where: { /params/amount: { above: 1000 } } }

    # A ticket may carry orders, so nothing leaves unseen once one has been read.
    after-a-ticket: { effect: ask, actions: [email.send, net.*], after: [ticket] }

approvals:
  terms:
    finance: { actions: [refund.create], where: { /params/amount: { above: 1000 } }, groups: [finance], maxUses: 1 }

counters:
  refunds:
    actions: [refund.create]
    sum: /params/amount
    windowSeconds: 86400
    maxPerPrincipal: 500
    maxPerProject: 5000
    per: /params/customer
    maxPerValue: 200
    onLimit: ask

marks:
  ticket: { actions: [ticket.read] }
