package throughline.continuity.authority_test

import data.throughline.continuity.authority
import data.throughline.lib.fixtures_test as fixtures

test_an_unchanged_call_holds_whoever_executes if {
	finding := authority.finding(fixtures.approval({})) with input as fixtures.call_by(fixtures.on_id("personal"))
	finding == {"status": "HOLDS", "reasons": []}
}

test_each_difference_has_its_own_code[code] if {
	some code, changes in _changes
	finding := authority.finding(fixtures.approval({})) with input as fixtures.call(changes)
	finding.status == "BROKEN"
	fixtures.codes(finding.reasons) == {code}
}

test_every_difference_is_given_in_words if {
	call := fixtures.call(object.union_n([changes | some changes in _changes]))
	reasons := authority.differences(fixtures.approval({})) with input as call
	fixtures.codes(reasons) == object.keys(_changes)
	every reason in reasons {
		startswith(reason.message, "The ")
	}
}

test_an_approval_that_is_not_granted_is_broken if {
	finding := authority.finding(fixtures.approval({"status": "PENDING"})) with input as fixtures.call({})
	finding.status == "BROKEN"
}

_changes := {
	"PROJECT_MISMATCH": {"session": {"project": "other"}},
	"AGENT_MISMATCH": {"session": {"agent": "other"}},
	"ROLE_MISMATCH": {"session": {"role": "other"}},
	"TASK_MISMATCH": {"session": {"task": "other"}},
	"THREAD_MISMATCH": {"session": {"thread": "other"}},
	"PARENT_MISMATCH": {"session": {"delegation": [{"agent": "lead", "role": "developer"}]}},
	"WORKSPACE_CHANGED": {"session": {"contract": {"workspace": null}}},
	"HOST_CHANGED": {"session": {"contract": {"host": "other"}}},
	"TOOLS_CHANGED": {"session": {"contract": {"tools": []}}},
	"GOAL_CHANGED": {"session": {"contract": {"goalDigest": "other"}}},
	"FINGERPRINT_CHANGED": {"digests": {"fingerprint": "other"}},
	"TARGET_CHANGED": {"digests": {"targets": "other"}},
	"SNAPSHOT_CHANGED": {"digests": {"snapshot": "other"}},
}
