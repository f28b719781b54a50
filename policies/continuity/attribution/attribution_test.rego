package throughline.continuity.attribution_test

import data.throughline.continuity.attribution
import data.throughline.lib.fixtures_test as fixtures

test_an_open_session_of_its_own_holds if {
	attribution.finding == {"status": "HOLDS", "reasons": []} with input as fixtures.call({})
}

test_broken[code] if {
	some code, changes in {
		"SESSION_REQUIRED": {"sessionId": "", "session": null},
		"SESSION_UNKNOWN": {"session": null},
		"SESSION_PRINCIPAL_MISMATCH": {"principal": fixtures.on_id("personal")},
		"SESSION_CLOSED": {"session": {"closed": true}},
	}
	finding := attribution.finding with input as fixtures.call(changes)
	finding.status == "BROKEN"
	fixtures.codes(finding.reasons) == {code}
}

test_no_facts_are_broken if {
	attribution.finding.status == "BROKEN" with input as {}
}
