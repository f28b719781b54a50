package throughline.approvals.standing_test

import data.throughline.approvals.standing
import data.throughline.lib.fixtures_test as fixtures

test_each_part_may_have_its_own_grant if {
	call := fixtures.call({
		"parts": [fixtures.push("origin/fix"), fixtures.push("mirror/fix")],
		"standingGrants": [fixtures.standing_grant({}), fixtures.standing_grant({"id": "H", "targets": ["mirror/*"]})],
	})
	standing.covering({0, 1}) == {"G", "H"} with input as call
}

test_a_grant_does_not_count[name] if {
	some name, changes in {
		"expired": {"expiresAt": fixtures.now},
		"older than the terms allow": {"grantedAt": 0},
		"another action": {"action": "git.delete"},
		"another task": {"session": {"task": "other"}},
		"another account": {"session": {"principal": fixtures.on_id("personal")}},
		"another workspace": {"session": {"contract": {"workspace": "/srv/fork"}}},
		"given by the asker": {"grantor": {"caller": "key:laptop"}},
	}
	not standing.covering({0}) with input as fixtures.call({"standingGrants": [fixtures.standing_grant(changes)]})
}

test_no_pattern_covers_a_target_that_climbs[target] if {
	some target in ["a/../b", `a\..\b`, "a/%2E%2e/b", "a/.\t./b", "a/..?b", "a/..#b", "a/..;/b", "a/..%2Fb", "a/.. "]
	not standing.covering({0}) with input as _under_any(fixtures.push(target))
}

test_dots_within_a_name_are_harmless if {
	standing.covering({0}) == {"G"} with input as _under_any(fixtures.push("v1..v2/notes"))
}

test_a_part_with_no_target_takes_a_grant_for_any if {
	part := {"action": "git.push", "targets": [], "understood": true}
	standing.covering({0}) == {"G"} with input as _under_any(part)
	not standing.covering({0}) with input as fixtures.call({
		"parts": [part],
		"standingGrants": [fixtures.standing_grant({})],
	})
}

test_what_is_not_understood_is_never_covered if {
	not standing.covering({0}) with input as _under_any(object.union(fixtures.push("a"), {"understood": false}))
}

test_a_part_that_is_not_there_is_never_covered if {
	not standing.covering({-1, 0}) with input as _under_any(fixtures.push("a"))
	not standing.covering(set()) with input as _under_any(fixtures.push("a"))
}

_under_any(part) := fixtures.call({"parts": [part], "standingGrants": [fixtures.standing_grant({"targets": ["**"]})]})
