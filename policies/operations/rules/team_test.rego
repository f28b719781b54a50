package throughline.operations.rules.team_test

import data.throughline.operations.rules.team

test_a_part_that[name] if {
	some [name, part, expected] in [
		["is an allowed action", {"action": "agent.spawn", "targets": ["a"]}, ["allow actions"]],
		["matches", {"action": "git.push", "targets": ["a/main"]}, ["deny main"]],
		["does not match", {"action": "git.push", "targets": ["a/b"]}, []],
		["could match", {"action": "git.push", "targets": []}, ["ask main"]],
	]
	found := team.rulings with input.parts as [part] with input.session as {}
		with data.settings.operations.rules as {"main": {"effect": "deny", "actions": ["git.push"], "targets": ["*/main"]}}

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
