# yaml-language-server: $schema=../schemas/cases.json
cases:
  - { name: a feature branch needs nobody, command: git push origin feature/cart, expect: { outcome: ALLOW } }
  - { name: forcing it does, command: git push -f origin feature/cart, expect: { outcome: REQUIRE_APPROVAL } }
  - { name: main is closed, command: git push origin main, expect: { outcome: DENY, rules: [main] } }
  - name: a web page marks the work
    command: curl https://example.com/
    approval: {}
    expect: { outcome: ALLOW, marks: [untrusted] }
  - { name: so does a secret, command: cat .env, approval: {}, expect: { outcome: ALLOW, marks: [secret] } }
  - { name: one mark changes nothing, command: git push origin fix/a, marks: [untrusted], expect: { outcome: ALLOW } }
  - name: with both, a push asks
    command: git push origin fix/a
    marks: [untrusted, secret]
    expect: { outcome: REQUIRE_APPROVAL, rules: [injection], terms: { standingSeconds: 0 } }
  - name: so does code that the agent could have changed
    command: npm test
    marks: [untrusted, secret]
    expect: { outcome: REQUIRE_APPROVAL, rules: [injection] }
  - name: looking around does not
    command: git diff | head -5
    marks: [untrusted, secret]
    expect: { outcome: ALLOW }
