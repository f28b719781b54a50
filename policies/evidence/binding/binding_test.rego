package throughline.evidence.binding_test

import data.throughline.evidence.binding
import data.throughline.lib.fixtures_test as fixtures

test_a_true_claim_is_verified_even_once_closed if {
	verdict := binding.verdict with input as _record({"session": {"closed": true}})
	verdict == {"binding": "VERIFIED", "reasons": set(), "linksReceipt": false}
}

test_invalid_claim[code] if {
	some code, changes in {
		"SESSION_REQUIRED": {"claim": {"sessionId": null, "sessionlessReason": " "}, "session": null},
		"SESSION_UNKNOWN": {"claim": {"sessionlessReason": "Clean-up"}, "session": null},
		"PROJECT_MISMATCH": {"claim": {"project": "other"}},
		"AGENT_MISMATCH": {"claim": {"agent": "other"}},
		"TASK_MISMATCH": {"claim": {"task": null}},
		"THREAD_MISMATCH": {"claim": {"thread": "other"}},
		"SESSION_PRINCIPAL_MISMATCH": {"principal": fixtures.on_id("personal")},
	}
	verdict := binding.verdict with input as _record(changes)
	verdict.binding == "INVALID_CLAIM"
	fixtures.codes(verdict.reasons) == {code}
}

test_a_system_action_says_why_it_has_no_session if {
	record := _record({"claim": {"sessionId": null, "sessionlessReason": "Clean-up"}, "session": null})
	binding.verdict == {"binding": "NOT_APPLICABLE", "reasons": set(), "linksReceipt": false} with input as record
}

test_receipt[name] if {
	some name, [receipt, links, codes] in {
		"its own": [fixtures.session, true, set()],
		"unknown": [null, false, {"RECEIPT_UNKNOWN"}],
		"another owner's": [fixtures.session_with({"role": "other"}), false, {"RECEIPT_MISMATCH"}],
		"another principal's": [fixtures.session_with({"principal": fixtures.on(null)}), false, {"RECEIPT_MISMATCH"}],
	}
	verdict := binding.verdict with input as _record({"claim": {"receiptId": "R"}, "receipt": receipt})
	verdict.linksReceipt == links
	fixtures.codes(verdict.reasons) == codes
}

test_no_facts_are_an_invalid_claim if {
	binding.verdict.binding == "INVALID_CLAIM" with input as {}
}

_claim := object.union(
	object.filter(fixtures.session, ["project", "agent", "task", "thread"]),
	{"sessionId": "first", "sessionlessReason": null, "receiptId": null},
)

_record(changes) := object.union(
	{"principal": fixtures.session.principal, "claim": _claim, "session": fixtures.session, "receipt": null},
	changes,
)
