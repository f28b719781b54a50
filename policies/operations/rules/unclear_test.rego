package throughline.operations.rules.unclear_test

import data.throughline.operations.rules.unclear

test_a_part_that[name] if {
	some [name, part, expected] in [
		["is understood", {"action": "a", "targets": [], "understood": true}, []],
		["is not", {"action": "a", "targets": [], "understood": false}, ["ask not-understood"]],
		["is too large", {"action": "a", "understood": false, "doubt": "b", "overflow": true}, ["deny too-large"]],
	]
	found := unclear.rulings with input.parts as [part]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
