package throughline.lib.identity_test

import data.throughline.lib.fixtures_test as fixtures
import data.throughline.lib.identity

test_same_principal[name] if {
	some name, [now, before] in {
		"identical": [fixtures.attested, fixtures.attested],
		"no account on either side": [null, null],
		"better proved": [fixtures.verified, fixtures.attested],
	}
	identity.same_principal(fixtures.on(now), fixtures.on(before))
}

test_another_principal[name] if {
	some name, [now, before] in {
		"another id": [object.union(fixtures.attested, {"id": "personal"}), fixtures.attested],
		"another provider": [object.union(fixtures.attested, {"provider": "openai"}), fixtures.attested],
		"another organization": [object.union(fixtures.attested, {"organization": "acme"}), fixtures.attested],
		"another issuer": [object.union(fixtures.verified, {"issuer": "https://other.example"}), fixtures.verified],
		"less well proved": [fixtures.attested, fixtures.verified],
		"an account dropped": [null, fixtures.attested],
		"an account added": [fixtures.attested, null],
	}
	not identity.same_principal(fixtures.on(now), fixtures.on(before))
}

test_another_caller_on_the_same_account if {
	not identity.same_principal({"caller": "key:other", "account": fixtures.attested}, fixtures.on(fixtures.attested))
}

test_describe_shows_all_that_is_compared if {
	identity.describe(fixtures.on(null)) == "key:laptop with no account"
	text := identity.describe(fixtures.on(object.union(fixtures.verified, {"organization": "acme"})))
	text == "key:laptop on anthropic account work (organization acme, VERIFIED by https://id.example)"
}
