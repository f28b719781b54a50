package throughline.operations.rules.commands_test

import data.throughline.operations.rules.commands

test_a_part_that[name] if {
	some [name, part, expected] in [
		["is listed", {"action": "shell.exec", "command": ["git", "log", "a"]}, ["allow commands"]],
		["has a longer entry", {"action": "shell.exec", "command": ["git", "gc", "a"]}, []],
		["runs elsewhere", {"action": "shell.exec", "command": ["git", "log"], "outside": "/etc"}, []],
		["is denied", {"action": "shell.exec", "command": ["halt"]}, ["deny commands"]],
		[
			"is a test",
			{"action": "shell.exec", "command": ["make", "a"], "script": {"name": ["test"], "arguments": ["a"]}},
			["allow commands"],
		],
		[
			"tests production",
			{"action": "shell.exec", "command": ["make", "a"], "script": {"name": ["test"], "arguments": ["prod"]}},
			[],
		],
		[
			"says nothing",
			{"action": "shell.exec", "command": ["make", "a"], "script": {"name": ["a"], "arguments": []}},
			[],
		],
	]
	found := commands.rulings with input.parts as [part]
		with data.settings.operations.commands as {"git": "allow", "git gc": "ask", "halt": "deny"}

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
