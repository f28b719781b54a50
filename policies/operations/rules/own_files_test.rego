package throughline.operations.rules.own_files_test

import data.throughline.operations.rules.own_files

test_a_part_that[name] if {
	some [name, part, expected] in [
		["reads the data", {"action": "fs.read", "targets": ["/srv/gate/a"], "file": {}}, ["deny own-files"]],
		["reads a neighbour", {"action": "fs.read", "targets": ["/srv/gates"], "file": {}}, []],
		["searches above the data", {"action": "fs.read", "targets": ["/srv"], "file": {}}, ["ask own-files"]],
		[
			"writes hook settings",
			{"action": "fs.write", "targets": ["/w/.claude/settings.json"], "file": {"relative": ".claude/settings.json"}},
			["deny own-files"],
		],
		[
			"aims a wildcard",
			{"action": "fs.write", "targets": ["/w/.co*/*"], "file": {"relative": ".co*/*", "glob": ".co*/*"}},
			["deny own-files"],
		],
		[
			"writes a command",
			{"action": "fs.write", "targets": ["/w/.claude/commands/a"], "file": {"relative": ".claude/commands/a"}},
			[],
		],
	]
	found := own_files.rulings with input.parts as [part]
		with input.server.protectedPaths as ["/srv/gate"]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
