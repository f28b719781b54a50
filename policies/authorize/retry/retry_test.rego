package throughline.authorize.retry_test

import data.throughline.authorize.retry
import data.throughline.lib.fixtures_test as fixtures

test_step[name] if {
	some name, [changes, status, kind] in {
		"at once": [{}, "CONSUMED", "replay"],
		"with uses left": [{}, "APPROVED", "replay"],
		"after exactly a minute": [{"at": fixtures.now - 60000}, "CONSUMED", "replay"],
		"any later": [{"at": fixtures.now - 60001}, "CONSUMED", "refuse"],
		"after a rework": [{"reworked": true}, "CONSUMED", "refuse"],
		"after an invocation": [{"invoked": true}, "CONSUMED", "refuse"],
		"after a revocation": [{}, "REVOKED", "refuse"],
	}
	call := fixtures.call({"retry": object.union(_pin, changes), "approvals": [fixtures.approval({"status": status})]})
	retry.answer.step == {"kind": kind, "approval": "A"} with input as call
}

test_no_answer[name] if {
	some name, pin in {"no pin": null, "another operation": object.union(_pin, {"operation": "other"})}
	not retry.answer with input as fixtures.call({"retry": pin, "approvals": [fixtures.approval({})]})
}

_pin := {"approval": "A", "operation": "o", "at": fixtures.now, "reworked": false, "invoked": false}
