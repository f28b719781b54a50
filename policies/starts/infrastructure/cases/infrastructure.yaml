# yaml-language-server: $schema=../schemas/cases.json
cases:
  - { name: a plan needs nobody, command: terraform -chdir=infra/prod plan, expect: { outcome: ALLOW } }
  - name: staging takes one approver
    command: cd infra/staging && terraform apply
    expect: { outcome: REQUIRE_APPROVAL, terms: { approvers: 1 } }
  - name: production takes two SREs
    command: terraform -chdir=infra/prod/network apply
    expect: { outcome: REQUIRE_APPROVAL, terms: { approvers: 2, groups: [[sre]] } }
  - name: so does a directory that cannot be told
    command: cd "$STACK" && terraform apply
    expect: { outcome: REQUIRE_APPROVAL, terms: { approvers: 2 } }
  - name: the weekend
    command: terraform apply
    at: "2026-01-10T12:00:00Z"
    expect: { outcome: DENY, rules: [weekend] }
  - name: but for whoever is on call
    command: terraform apply
    at: "2026-01-10T12:00:00Z"
    session: { role: on-call }
    expect: { outcome: REQUIRE_APPROVAL }
  - name: an eleventh apply in an hour
    command: terraform apply
    history: { applies: { project: { allowed: 10 } } }
    expect: { outcome: DENY, codes: [LIMIT_REACHED] }
  - { name: nothing is destroyed, command: terraform destroy, expect: { outcome: DENY } }
