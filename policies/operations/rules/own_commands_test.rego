package throughline.operations.rules.own_commands_test

import data.throughline.operations.rules.own_commands

test_a_part_that[name] if {
	some [name, part, expected] in [
		[
			"approves",
			{"action": "shell.exec", "command": ["throughline", "approvals", "approve"]},
			["deny own-commands"],
		],
		["is not known", {"action": "shell.exec", "command": ["throughline", "a"]}, ["deny own-commands"]],
		["waits", {"action": "shell.exec", "command": ["throughline", "wait", "1"]}, []],
		["lists", {"action": "shell.exec", "command": ["throughline", "approvals", "list"]}, []],
		[
			"prints the key",
			{"action": "shell.expand", "targets": ["THROUGHLINE_KEY"], "variable": "THROUGHLINE_KEY"},
			["deny own-commands"],
		],
	]
	found := own_commands.rulings with input.parts as [part]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
