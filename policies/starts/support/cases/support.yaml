# yaml-language-server: $schema=../schemas/cases.json
cases:
  - name: a small refund needs nobody
    action: refund.create
    params: { amount: 19.99, customer: c-1 }
    expect: { outcome: ALLOW }
  - name: past the day's budget it asks
    action: refund.create
    params: { amount: 19.99, customer: c-1 }
    history: { refunds: { principal: { total: 480.02 } } }
    expect: { outcome: REQUIRE_APPROVAL, codes: [LIMIT_REACHED] }
  - name: and past one customer's
    action: refund.create
    params: { amount: 19.99, customer: c-1 }
    history: { refunds: { value: { total: 190 } } }
    expect: { outcome: REQUIRE_APPROVAL, codes: [LIMIT_REACHED] }
  - name: a large one goes to finance
    action: refund.create
    params: { amount: 1200, customer: c-1 }
    expect: { outcome: REQUIRE_APPROVAL, terms: { groups: [[finance]] } }
  - name: so does one whose amount is not a number
    action: refund.create
    params: { amount: "5", customer: c-1 }
    expect: { outcome: REQUIRE_APPROVAL, codes: [LIMIT_UNREADABLE], terms: { groups: [[finance]] } }
  - { name: a ticket marks the work, action: ticket.read, expect: { outcome: ALLOW, marks: [ticket] } }
  - { name: an email goes out, action: email.send, expect: { outcome: ALLOW } }
  - { name: but not after a ticket, action: email.send, marks: [ticket], expect: { outcome: REQUIRE_APPROVAL } }
