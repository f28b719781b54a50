package throughline.approvals.state_test

import data.throughline.approvals.state
import data.throughline.lib.fixtures_test as fixtures

test_a_live_grant_has_no_obstacle if {
	state.obstacles(fixtures.approval({})) == set() with input as fixtures.call({})
}

test_obstacle[code] if {
	some code, changes in {
		"APPROVAL_PENDING": {"status": "PENDING"},
		"APPROVAL_REJECTED": {"status": "REJECTED"},
		"APPROVAL_ALREADY_CONSUMED": {"status": "CONSUMED"},
		"APPROVAL_REVOKED": {"status": "REVOKED"},
		"APPROVAL_STALE": {"status": "STALE"},
		"APPROVAL_EXPIRED": {"expiresAt": fixtures.now},
		"APPROVAL_TERMS_CHANGED": {"voters": []},
	}
	fixtures.codes(state.obstacles(fixtures.approval(changes))) == {code} with input as fixtures.call({})
}

test_only_what_is_live_expires[stored] if {
	some stored, shown in {"PENDING": "EXPIRED", "APPROVED": "EXPIRED", "REJECTED": "REJECTED", "CONSUMED": "CONSUMED"}
	state.status(fixtures.approval({"status": stored, "expiresAt": fixtures.now})) == shown with input as fixtures.call({})
}

test_a_rejection_that_stands_is_quoted if {
	approval := fixtures.approval({"status": "REJECTED", "comment": "No"})
	reason := state.obstacle(approval, "REJECTED") with input as fixtures.call({})
	reason.message == `A person rejected A, saying "No". Do not retry it or work around it.`
}

test_a_rejection_does_not_stand[name] if {
	some name, changes in {"lapsed": {"expiresAt": fixtures.now}, "another operation": {"digests": {"operation": "x"}}}
	approval := fixtures.approval(object.union({"status": "REJECTED"}, changes))
	not state.rejects(approval) with input as fixtures.call({})
}
