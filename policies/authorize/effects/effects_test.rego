package throughline.authorize.effects_test

import data.throughline.authorize.effects
import data.throughline.lib.fixtures_test as fixtures

test_allowed_when_every_part_is if {
	effects.allowed with input as _two_parts
		with data.throughline.operations.rulings as {fixtures.ruling("allow", 0), fixtures.ruling("allow", 1)}
}

test_not_allowed[name] if {
	some name, rulings in {
		"no ruling": set(),
		"a part without one": {fixtures.ruling("allow", 0)},
		"an ask beside the allows": {fixtures.ruling("allow", 0), fixtures.ruling("allow", 1), fixtures.ruling("ask", 1)},
		"an unknown effect": {fixtures.ruling("allow", 0), fixtures.ruling("permit", 1)},
	}
	not effects.allowed with input as _two_parts with data.throughline.operations.rulings as rulings
}

test_a_parents_deny_is_inherited if {
	call := fixtures.call({"ancestors": [fixtures.session_with({"role": "reviewer"})]})
	inherited := effects.inherited with input as call
		with data.settings.operations.rules as {"no": {"effect": "deny", "roles": ["reviewer"]}}
	{[ruling.effect, ruling.rule, ruling.part] | some ruling in inherited} == {["deny", "no", 0]}
}

test_a_part_that_only_a_parent_sees_has_no_position if {
	call := fixtures.call({
		"ancestors": [fixtures.session_with({"id": "parent"})],
		"ancestorParts": {"parent": [fixtures.push("mirror/fix")]},
	})
	inherited := effects.inherited with input as call
	{[ruling.effect, ruling.part] | some ruling in inherited} == {["ask", -1]}
}

_two_parts := fixtures.call({"parts": [fixtures.push("a"), fixtures.push("b")]})
