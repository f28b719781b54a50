package throughline.authorize.answer_test

import data.throughline.authorize.answer
import data.throughline.lib.fixtures_test as fixtures

test_named[name] if {
	some name, [changes, [kind, code], _] in _table
	gated := _gated({"approvalId": "A", "approvals": [fixtures.approval(changes)]})
	gated.step == {"kind": kind, "approval": "A"}
	fixtures.codes(gated.reasons) == {code}
}

test_found[name] if {
	some name, [changes, [_, code], kind] in _table
	gated := _gated({"approvals": [fixtures.approval(changes)]})
	gated.step.kind == kind
	"A" in {object.get(gated.step, field, null) | some field in ["approval", "replaces"]}
	fixtures.codes(gated.reasons) == {code}
}

test_absent if {
	fixtures.codes(_gated({"approvalId": "A"}).reasons) == {"APPROVAL_UNKNOWN"}
	fixtures.codes(_gated({}).reasons) == {"APPROVAL_REQUIRED"}
}

test_other_work_is_cited_and_not_replaced if {
	gated := _gated({"approvals": [fixtures.approval({"digests": {"targets": "other"}})]})
	gated.step.replaces == null
	fixtures.codes(gated.reasons) == {"APPROVAL_REQUIRED", "TARGET_CHANGED"}
}

test_beside_a_standing_grant[status] if {
	some status, kind in {"APPROVED": "spend", "REJECTED": "refuse", "PENDING": "stand", "CONSUMED": "stand"}
	approvals := [fixtures.approval({"status": status})]
	_gated({"approvals": approvals, "standingGrants": [fixtures.standing_grant({})]}).step.kind == kind
}

_gated(changes) := gated if {
	call := fixtures.call(changes)

	# regal ignore:with-outside-test-context
	gated := answer.gated with input as call with data.throughline.operations.rulings as {fixtures.ruling("ask", 0)}
}

# How the approval differs from a usable grant; the step and code when it is named; the step when it is found.
_table := {
	"approved": [{}, ["spend", "APPROVAL_GRANTED"], "spend"],
	"pending": [{"status": "PENDING"}, ["await", "APPROVAL_PENDING"], "await"],
	"different": [{"digests": {"snapshot": "other"}}, ["refuse", "SNAPSHOT_CHANGED"], "request"],
	"on old terms": [{"voters": []}, ["refuse", "APPROVAL_TERMS_CHANGED"], "request"],
	"rejected": [{"status": "REJECTED"}, ["refuse", "APPROVAL_REJECTED"], "refuse"],
	"spent": [{"status": "CONSUMED"}, ["refuse", "APPROVAL_ALREADY_CONSUMED"], "request"],
	"expired": [{"expiresAt": 0}, ["refuse", "APPROVAL_EXPIRED"], "request"],
	"revoked": [{"status": "REVOKED"}, ["refuse", "APPROVAL_REVOKED"], "request"],
	"stale": [{"status": "STALE"}, ["refuse", "APPROVAL_STALE"], "request"],
}
