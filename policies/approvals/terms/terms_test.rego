package throughline.approvals.terms_test

import data.throughline.approvals.terms
import data.throughline.lib.fixtures_test as fixtures

test_with_no_entry_the_defaults_stand if {
	current := terms.current with input as fixtures.call({})
	current == object.union(data.settings.approvals.defaults, {"groups": set()})
}

test_an_entry_may_loosen_a_default if {
	terms.current.maxUses == 50 with input as fixtures.call({})
		with data.settings.approvals.terms as {"pushes": {"actions": ["git.*"], "maxUses": 50}}
}

test_the_strictest_part_decides if {
	current := terms.current with input as fixtures.call({"parts": [fixtures.push("a"), fixtures.push("b")]})
		with data.settings.approvals.terms as {
			"a": {"targets": ["a"], "groups": ["x"], "approvers": 2, "selfApproval": true, "maxUses": 50},
			"b": {"targets": ["b"], "groups": ["y", "z"], "comment": true, "validSeconds": 60},
		}
	current == object.union(data.settings.approvals.defaults, {
		"groups": {["x"], ["y", "z"]},
		"approvers": 2,
		"comment": true,
		"validSeconds": 60,
	})
}

test_nobody_approves_their_own_request[caller] if {
	some caller in ["key:laptop", "oidc:https://id.example#work"]
	voter := object.union(fixtures.voter, {"caller": caller})
	objections := terms.objections(voter, fixtures.on(fixtures.verified)) with input as fixtures.call({})
	objections == {"nobody may approve their own request"}
}

test_shortfall[text] if {
	some text, [entry, changes] in {
		"it needs 2 approvals and has 1": [{"approvers": 2}, {"voters": [fixtures.voter, fixtures.voter]}],
		"it needs 1 approvals and has 0 (an approval needs a comment)": [{"comment": true}, {}],
		"it needs 1 approvals and has 0 (an approver must be in the group x or y)": [{"groups": ["x", "y"]}, {}],
		"a grant may be used 2 times": [{"maxUses": 2}, {"usesSpent": 2}],
		"a grant lasts 1 seconds": [{"validSeconds": 1}, {}],
		"a grant may not name other accounts": [{"otherAccounts": false}, {"accounts": [fixtures.attested]}],
	}
	terms.shortfalls(fixtures.approval(changes)) == {text} with input as fixtures.call({})
		with data.settings.approvals.terms as {"all": entry}
}

test_a_check_that_cannot_be_made_is_no_pass if {
	not terms.shortfalls(fixtures.approval({"grantedAt": null})) with input as fixtures.call({})
}
