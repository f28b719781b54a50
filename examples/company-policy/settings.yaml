# Six rules of one company. `throughline policy build examples/company-policy` runs their cases.
operations:
  actions: { ticket.read: allow, refund.create: allow, email.send: allow, deploy.run: allow }
  rules:
    # After it has read a customer's ticket or a web page, an agent sends nothing out unasked.
    nothing-out: { effect: ask, actions: [email.send, net.*, git.push, mcp.call], after: [untrusted] }

    # Nothing under src but the docs.
    only-docs:
      effect: deny
      actions: [fs.write, fs.delete]
      targets: ["src/**"]
      except: { targets: ["src/docs/**"] }

    # No deploys from Friday 16:00 to Monday 08:00, Berlin time.
    weekend:
      effect: deny
      actions: [deploy.run]
      schedule: { timeZone: Europe/Berlin, from: Fri 16:00, until: Mon 08:00 }

approvals:
  terms:
    # Anything in infra/prod takes two SREs.
    production: { directories: [infra/prod], groups: [sre], approvers: 2 }

    # Refunds over $1,000 go to finance.
    finance: { actions: [refund.create], where: { /params/amount: { above: 1000 } }, groups: [finance] }

counters:
  # An agent refunds at most $500 a day without a person.
  refunds: { actions: [refund.create], sum: /params/amount, windowSeconds: 86400, maxPerPrincipal: 500, onLimit: ask }

marks:
  untrusted: { actions: [ticket.read, net.fetch] }
