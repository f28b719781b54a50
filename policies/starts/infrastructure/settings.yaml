# yaml-language-server: $schema=schemas/settings.json
# For agents that work on infrastructure: plans are free, production takes two, and nothing is applied at the weekend.
operations:
  commands: { terraform plan: allow, terraform destroy: deny }
  rules:
    weekend:
      effect: deny
      actions: [shell.exec]
      targets: ["terraform** apply**", "kubectl** apply**", "helm** upgrade**", "helm** install**"]
      schedule: { timeZone: Europe/Berlin, from: Fri 16:00, until: Mon 08:00 }
      except: { roles: [on-call] }
      message: Nothing is applied at the weekend.

approvals:
  terms:
    production: { directories: [infra/prod], groups: [sre], approvers: 2, comment: true, maxUses: 1 }

counters:
  applies: { actions: [shell.exec], targets: ["terraform** apply**"], windowSeconds: 3600, maxPerProject: 10 }
