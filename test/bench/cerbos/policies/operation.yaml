# The session must be the caller's own and open, and every part understood and, for a file, in the workspace.
apiVersion: api.cerbos.dev/v1
resourcePolicy:
  version: default
  resource: operation
  rules:
    - actions: [run]
      effect: EFFECT_ALLOW
      roles: [developer]
      condition:
        match:
          all:
            of:
              - expr: R.attr.session.principal.caller == P.id && R.attr.session.principal.account == P.attr.account
              - expr: "!R.attr.session.closed"
              - expr: R.attr.parts.all(part, part.understood)
              - expr: >-
                  R.attr.parts.all(part, !part.action.startsWith("fs.") ||
                  part.targets.all(target, (target + "/").startsWith(R.attr.session.contract.workspace + "/")))
    - actions: [run]
      effect: EFFECT_DENY
      roles: ["*"]
      condition:
        match:
          expr: R.attr.parts.exists(part, part.action == "fs.delete" && "/" in part.targets)
