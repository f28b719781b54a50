package throughline.authorize.barriers_test

import data.throughline.authorize.barriers
import data.throughline.lib.fixtures_test as fixtures

test_freeze[name] if {
	some name, [target, codes] in {
		"this project": [{"project": "shop"}, {"FROZEN"}],
		"this agent": [{"agent": "dev"}, {"FROZEN"}],
		"a parent agent": [{"agent": "lead"}, {"FROZEN"}],
		"this caller": [{"caller": "key:laptop"}, {"FROZEN"}],
		"this account": [{"account": {"provider": "anthropic", "id": "work"}}, {"FROZEN"}],
		"another account": [{"account": {"provider": "anthropic", "id": "personal"}}, set()],
		"this agent elsewhere": [{"agent": "dev", "project": "other"}, set()],
	}
	freeze := object.union({"id": "F", "project": null, "agent": null, "caller": null, "account": null}, target)
	_codes(fixtures.call({"freezes": [freeze], "ancestors": [_lead]})) == codes
}

test_required_account[name] if {
	some name, [account, requirement, codes] in {
		"none": [null, {}, {"ACCOUNT_REQUIRED"}],
		"attested": [fixtures.attested, {}, set()],
		"attested is too little": [fixtures.attested, {"assurance": "VERIFIED"}, {"ASSURANCE_TOO_LOW"}],
		"verified": [fixtures.verified, {"assurance": "VERIFIED"}, set()],
		"for another action": [null, {"actions": ["deploy"]}, set()],
	}
	_codes(fixtures.call_by(fixtures.on(account))) == codes with data.settings.accounts.required as {"r": requirement}
}

test_limit[name] if {
	some name, [allowed, retry, codes] in {
		"below": [1, null, set()],
		"reached": [2, null, {"LIMIT_REACHED"}],
		"a retry was counted already": [2, {"approval": "A"}, set()],
	}
	history := {"pushes": {"task": {"allowed": allowed}, "principal": {"allowed": 9}}}
	counters := {"pushes": {"windowSeconds": 60, "maxPerTask": 2}}
	_codes(fixtures.call({"history": history, "retry": retry})) == codes with data.settings.counters as counters
}

test_only_counters_that_select_the_call_are_asked_for if {
	counters := {
		"pushes": {"actions": ["git.push"], "windowSeconds": 60},
		"deploys": {"actions": ["deploy"], "windowSeconds": 60},
	}
	barriers.counters == {"pushes": 60} with input as fixtures.call({}) with data.settings.counters as counters
}

test_a_parents_rejection if {
	rejected := fixtures.approval({"status": "REJECTED", "session": _lead})
	_codes(fixtures.call({"ancestors": [_lead], "approvals": [rejected]})) == {"PARENT_DENIED"}
}

test_a_deny_may_bring_its_own_code if {
	rulings := {fixtures.ruling("deny", 0), object.union(fixtures.ruling("deny", 0), {"code": "AFTER_HOURS"})}
	fixtures.codes(barriers.reasons) == {"OPERATION_DENIED", "AFTER_HOURS"} with input as fixtures.call({})
		with data.throughline.operations.rulings as rulings
}

_lead := fixtures.session_with({"id": "parent", "agent": "lead"})

_codes(call) := codes if {
	# regal ignore:with-outside-test-context
	codes := fixtures.codes(barriers.reasons) with input as call
}
