package throughline.continuity.principal_test

import data.throughline.continuity.principal
import data.throughline.lib.fixtures_test as fixtures

test_finding[name] if {
	some name, [now, before, status, codes] in {
		"the same": [fixtures.attested, fixtures.attested, "HOLDS", set()],
		"no account": [null, null, "HOLDS", {"ACCOUNT_UNPROVEN"}],
		"merely attested now": [fixtures.attested, fixtures.verified, "BROKEN", {"PRINCIPAL_CHANGED"}],
	}
	reference := fixtures.session_with({"principal": fixtures.on(before)})
	finding := principal.finding(reference) with input as fixtures.call_by(fixtures.on(now))
	finding.status == status
	fixtures.codes(finding.reasons) == codes
}

test_nothing_to_compare if {
	principal.finding(null) == {"status": "NOT_APPLICABLE", "reasons": []} with input as fixtures.call({})
}

test_a_named_account_is_covered_and_still_another if {
	call := fixtures.call_by(fixtures.on_id("personal"))
	fixtures.codes(principal.cover(_naming_personal)) == {"ACCOUNT_COVERED"} with input as call
	principal.differences(_naming_personal) == set() with input as call
	principal.finding(_naming_personal.session).status == "BROKEN" with input as call
}

test_naming_does_not_cover[name] if {
	some name, executor in {
		"a third account": fixtures.on_id("spare"),
		"another caller": object.union(fixtures.on_id("personal"), {"caller": "key:other"}),
		"no account": fixtures.on(null),
	}
	reasons := principal.differences(_naming_personal) with input as fixtures.call_by(executor)
	fixtures.codes(reasons) == {"PRINCIPAL_CHANGED"}
}

test_a_stand_in_must_be_as_well_proved_as_the_asker if {
	approval := object.union(_naming_personal, {"session": {"principal": fixtures.on(fixtures.verified)}})
	principal.cover(approval) == set() with input as fixtures.call_by(fixtures.on_id("personal"))
}

test_pool[name] if {
	some name, [changes, grounds] in {
		"holds both": [{}, 1],
		"lacks the asker": [{"ids": ["personal", "spare"]}, 0],
		"is of another provider": [{"provider": "openai"}, 0],
		"is of an organization": [{"organization": "acme"}, 0],
		"is for this project": [{"projects": ["sh*"]}, 1],
		"is for another project": [{"projects": ["other"]}, 0],
	}
	pool := object.union({"provider": "anthropic", "ids": ["work", "personal"]}, changes)
	cover := principal.cover(fixtures.approval({})) with input as fixtures.call_by(fixtures.on_id("personal"))
		with data.settings.accounts.pools as {"rota": pool}
	count(cover) == grounds
}

_naming_personal := fixtures.approval({"accounts": [{"provider": "anthropic", "id": "personal", "organization": null}]})
