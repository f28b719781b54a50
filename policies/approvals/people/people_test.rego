package throughline.approvals.people_test

import data.throughline.approvals.people
import data.throughline.lib.fixtures_test as fixtures

features := {"targets": ["origin/feature"], "ownPerson": true}

vote(asking) := fixtures.call({
	"session": {"principal": {"person": "ana"}},
	"parts": [fixtures.push("origin/feature"), fixtures.push("origin/main")],
	"vote": fixtures.voter,
	"asking": asking,
})

test_someone_with_no_person_counts_as_their_caller if {
	people.name({"caller": "key:a"}) == "key:a"
	people.name({"caller": "key:a", "person": "ana"}) == "ana"
}

test_a_part_that_does_not_ask_has_no_say if {
	people.left_to_own_person with input as vote([0]) with data.settings.approvals.terms as {"features": features}
}

test_it_is_not_left_to_them[why] if {
	some why, [call, entries] in {
		"another part asks": [vote([0, 1]), {}],
		"a part is unknown": [vote([0, -1]), {}],
		"another entry names a group": [vote([0]), {"all": {"groups": ["sre"]}}],
		"the agent has no person": [json.remove(vote([0]), ["session/principal/person"]), {}],
	}
	not people.left_to_own_person with input as call
		with data.settings.approvals.terms as object.union(entries, {"features": features})
}
