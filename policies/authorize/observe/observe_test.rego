package throughline.authorize.observe_test

import data.throughline.lib.fixtures_test as fixtures

_freeze := {"id": "F", "project": null, "agent": null, "caller": null, "account": null}

_key := {"action": "fs.read", "targets": ["/home/a/.throughline/admin.key"], "understood": true, "file": {}}

test_step[name] if {
	some name, [changes, kind] in {
		"a push": [{}, "observe"],
		"one that is waiting": [{"approvals": [fixtures.approval({"status": "PENDING"})]}, "observe"],
		"one that is approved": [{"approvals": [fixtures.approval({})]}, "spend"],
		"one that was rejected": [{"approvals": [fixtures.approval({"status": "REJECTED"})]}, "refuse"],
		"one that names a request": [{"approvalId": "A", "approvals": [fixtures.approval({"status": "PENDING"})]}, "await"],
		"under a freeze": [{"freezes": [_freeze]}, "refuse"],
		"in a closed session": [{"session": {"closed": true}}, "refuse"],
		"beside the gate's key": [{"parts": [fixtures.push("origin/fix"), _key]}, "refuse"],
		"in another project": [{"session": {"project": "bank"}}, "request"],
		"under a parent elsewhere": [{"ancestors": [fixtures.session_with({"id": "up", "project": "bank"})]}, "request"],
	}
	verdict := data.throughline.authorize.verdict with input as fixtures.call(changes)
		with data.settings.observe as {"pilot": {"projects": ["shop"], "callers": ["key:lap*"]}}
	verdict.step.kind == kind
}

test_another_caller_gains_nothing_by_the_name if {
	verdict := data.throughline.authorize.verdict with input as fixtures.call({})
		with data.settings.observe as {"pilot": {"projects": ["shop"], "callers": ["key:other"]}}
	verdict.step.kind == "request"
}
