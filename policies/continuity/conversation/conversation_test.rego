package throughline.continuity.conversation_test

import data.throughline.continuity.conversation
import data.throughline.lib.fixtures_test as fixtures

test_status[name] if {
	some name, [reference, status] in {
		"nothing to compare": [null, "NOT_APPLICABLE"],
		"the same": [fixtures.session, "HOLDS"],
		"another account": [fixtures.session_with({"principal": fixtures.on_id("personal")}), "HOLDS"],
		"another conversation": [fixtures.session_with({"conversation": "other"}), "BROKEN"],
		"another project": [fixtures.session_with({"project": "other"}), "BROKEN"],
	}
	conversation.finding(reference).status == status with input as fixtures.call({})
}

test_a_break_has_its_code if {
	reasons := conversation.differences(fixtures.session_with({"conversation": "other"})) with input as fixtures.call({})
	fixtures.codes(reasons) == {"CONVERSATION_CHANGED"}
}
