# METADATA
# title: What the tests of the gate's rules share
package throughline.lib.fixtures_test

now := 1000000000

attested := {"provider": "anthropic", "id": "work", "organization": null, "assurance": "ATTESTED", "issuer": null}

verified := object.union(attested, {"assurance": "VERIFIED", "issuer": "https://id.example"})

on(account) := {"caller": "key:laptop", "account": account}

on_id(id) := on(object.union(attested, {"id": id}))

session := {
	"id": "first",
	"project": "shop",
	"agent": "dev",
	"role": "developer",
	"task": "task-1",
	"thread": "main",
	"conversation": "chat",
	"principal": on(attested),
	"contract": {"workspace": "/srv/shop", "host": null, "tools": null, "goalDigest": null},
	"delegation": [],
	"closed": false,
}

session_with(changes) := object.union(session, changes)

digests := {"operation": "o", "fingerprint": "f", "targets": "t", "snapshot": "s"}

voter := {"caller": "key:reviewer", "groups": [], "commented": false}

# A grant that `call` may spend, but for these changes.
approval(changes) := object.union(
	{
		"id": "A",
		"status": "APPROVED",
		"expiresAt": now + 1000,
		"grantedAt": now - 1000,
		"session": session,
		"action": "git.push",
		"digests": digests,
		"voters": [voter],
		"usesSpent": 0,
		"accounts": [],
		"comment": null,
		"result": null,
	},
	changes,
)

push(target) := {"action": "git.push", "targets": [target], "understood": true}

# A push by `session`, but for these changes.
call(changes) := object.union(
	{
		"now": now,
		"server": {"protectedPaths": []},
		"principal": session.principal,
		"sessionId": session.id,
		"session": session,
		"resumed": null,
		"ancestors": [],
		"operation": {"action": "git.push", "targets": ["origin/fix"], "params": null, "snapshot": null},
		"digests": digests,
		"parts": [push("origin/fix")],
		"approvalId": null,
		"freezes": [],
		"approvals": [],
		"standingGrants": [],
		"retry": null,
		"history": {},
	},
	changes,
)

# The same push, from a session of this principal.
call_by(principal) := call({"principal": principal, "session": {"principal": principal}})

standing_grant(changes) := object.union(
	{
		"id": "G",
		"session": session,
		"action": "git.push",
		"targets": ["origin/*"],
		"grantor": voter,
		"grantedAt": now - 1000,
		"expiresAt": now + 1000,
	},
	changes,
)

ruling(effect, part) := {"effect": effect, "rule": "test", "part": part, "message": "So the rule says."}

codes(reasons) := {reason.code | some reason in reasons}
