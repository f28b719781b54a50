package throughline.approvals.vote_test

import data.throughline.approvals.vote
import data.throughline.lib.fixtures_test as fixtures

test_one_vote_grants_on_the_default_terms if {
	verdict := vote.verdict with input as _ballot({})
	verdict.accepted
	verdict.grant == {"validSeconds": 86400, "uses": 1, "accounts": set()}
}

test_the_first_of_two_votes_grants_nothing if {
	verdict := vote.verdict with input as _ballot({}) with data.settings.approvals.defaults.approvers as 2
	verdict.accepted
	verdict.grant == null
}

test_the_grant_is_the_narrowest_offer if {
	first := _vote("key:first", {"validSeconds": 60, "uses": 5, "accounts": [_named("a"), _named("b")]})
	second := _vote("key:second", {"validSeconds": 999999, "uses": 2, "accounts": [_named("b"), _named("c")]})
	grant := vote.verdict.grant with input as _ballot({"earlier": [first], "vote": second})
		with data.settings.approvals.defaults.approvers as 2
	grant == {"validSeconds": 60, "uses": 2, "accounts": {_named("b")}}
}

test_an_earlier_vote_that_no_longer_meets_the_terms_is_not_counted if {
	ballot := _ballot({"earlier": [_vote("key:first", {})], "vote": {"commented": true}})
	vote.verdict.grant == null with input as ballot
		with data.settings.approvals.terms as {"all": {"approvers": 2, "comment": true}}
}

test_refusal[text] if {
	some text, [entry, changes] in {
		"nobody may approve their own request": [{}, {"vote": {"caller": "key:laptop"}}],
		"a grant may have at most 10 uses": [{}, {"vote": {"offer": {"uses": 11}}}],
		"a grant may not name other accounts": [{"otherAccounts": false}, {"vote": {"offer": {"accounts": [_named("a")]}}}],
		"a standing grant may last at most 0 seconds": [{"standingSeconds": 0}, {"standingSeconds": 1}],
		"this takes 2 approvers, and a standing grant has one": [{"approvers": 2}, {"standingSeconds": 1}],
	}
	verdict := vote.verdict with input as _ballot(changes) with data.settings.approvals.terms as {"all": entry}
	object.remove(verdict, ["terms"]) == {"accepted": false, "refusals": {text}, "grant": null}
}

_named(id) := {"provider": "anthropic", "id": id, "organization": null}

_vote(caller, offer) := object.union(fixtures.voter, {
	"caller": caller,
	"offer": object.union({"validSeconds": null, "uses": 1, "accounts": []}, offer),
})

_ballot(changes) := object.union(
	{
		"now": fixtures.now,
		"session": fixtures.session,
		"parts": [fixtures.push("origin/fix")],
		"vote": _vote("key:reviewer", {}),
		"earlier": [],
		"standingSeconds": null,
	},
	changes,
)
