package throughline.authorize_test

import data.throughline.authorize
import data.throughline.lib.fixtures_test as fixtures

test_order[name] if {
	granted := {"approvals": [fixtures.approval({})]}
	pin := {"approval": "A", "operation": "o", "at": fixtures.now, "reworked": false, "invoked": false}
	retried := object.union(granted, {"retry": pin})
	some name, [effect, changes, kind, code] in {
		"the session comes before a deny": ["deny", {"session": {"closed": true}}, "refuse", "SESSION_CLOSED"],
		"a deny comes before a retry": ["deny", retried, "refuse", "OPERATION_DENIED"],
		"a retry comes before a spend": ["ask", retried, "replay", "APPROVAL_GRANTED"],
		"an allow spends nothing": ["allow", granted, "allow", "OPERATION_ALLOWED"],
		"an ask spends a grant": ["ask", granted, "spend", "APPROVAL_GRANTED"],
	}
	verdict := _verdict(effect, changes)
	verdict.step.kind == kind
	fixtures.codes(verdict.reasons) == {code}
}

test_the_four_findings_are_separate if {
	other := fixtures.on_id("personal")
	verdict := _verdict("ask", {
		"principal": other,
		"sessionId": "second",
		"session": {"id": "second", "principal": other},
		"approvals": [fixtures.approval({})],
	})
	verdict.outcome == "REQUIRE_APPROVAL"
	verdict.reference == "first"
	{question: finding.status | some question, finding in verdict.continuity} == {
		"conversation": "HOLDS",
		"authority": "HOLDS",
		"principal": "BROKEN",
		"attribution": "HOLDS",
	}
}

test_with_no_approval_the_reference_is_the_resumed_session if {
	_verdict("allow", {"resumed": fixtures.session_with({"id": "earlier"})}).reference == "earlier"
}

test_with_no_ruling_there_is_no_verdict if {
	not authorize.verdict with input as fixtures.call({}) with data.throughline.operations.rulings as set()
}

test_with_no_facts_there_is_no_verdict if {
	not authorize.verdict with input as {}
}

_verdict(effect, changes) := verdict if {
	call := fixtures.call(changes)

	# regal ignore:with-outside-test-context
	verdict := authorize.verdict with input as call with data.throughline.operations.rulings as {fixtures.ruling(effect, 0)}
}
