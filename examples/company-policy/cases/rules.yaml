cases:
  - name: a refund up to the last cent of the budget
    action: refund.create
    params: { amount: 0.3 }
    history: { refunds: { principal: { total: 499.7 } } }
    expect: { outcome: ALLOW }
  - name: one cent more
    action: refund.create
    params: { amount: 0.31 }
    history: { refunds: { principal: { total: 499.7 } } }
    expect: { outcome: REQUIRE_APPROVAL, codes: [LIMIT_REACHED], terms: { groups: [] } }
  - name: a refund over 1,000
    action: refund.create
    params: { amount: 1000.01 }
    expect: { outcome: REQUIRE_APPROVAL, terms: { groups: [[finance]] } }

  - { name: a ticket, action: ticket.read, expect: { outcome: ALLOW, marks: [untrusted] } }
  - { name: an email, action: email.send, expect: { outcome: ALLOW } }
  - { name: an email after a ticket, action: email.send, marks: [untrusted], expect: { outcome: REQUIRE_APPROVAL } }

  - name: an apply in production
    command: terraform apply
    params: { cwd: /srv/shop/infra/prod }
    expect: { outcome: REQUIRE_APPROVAL, terms: { approvers: 2, groups: [[sre]] } }
  - name: an apply elsewhere
    command: terraform -chdir=infra/staging apply
    expect: { outcome: REQUIRE_APPROVAL, terms: { approvers: 1 } }

  - { name: the docs, command: touch src/docs/cart.md, expect: { outcome: ALLOW } }
  - name: the docs and more
    command: touch src/docs/cart.md src/cart.ts
    expect: { outcome: DENY, rules: [only-docs] }

  - { name: Friday 15:59 in summer, action: deploy.run, at: "2026-07-03T13:59:00Z", expect: { outcome: ALLOW } }
  - { name: Friday 16:00 in summer, action: deploy.run, at: "2026-07-03T14:00:00Z", expect: { outcome: DENY } }
  - { name: Monday 07:59 in winter, action: deploy.run, at: "2026-01-05T06:59:00Z", expect: { outcome: DENY } }
  - { name: Monday 08:00 in winter, action: deploy.run, at: "2026-01-05T07:00:00Z", expect: { outcome: ALLOW } }
