package throughline.operations.rules.workspace_test

import data.throughline.operations.rules.workspace

test_a_part_that[name] if {
	some [name, part, expected] in [
		["reads a file", {"action": "fs.read", "targets": ["/w/a"], "file": {"relative": "a"}}, ["allow workspace"]],
		[
			"deletes one file",
			{"action": "fs.delete", "targets": ["/w/a"], "file": {"relative": "a"}},
			["allow workspace"],
		],
		[
			"deletes a build",
			{"action": "fs.delete", "targets": ["/w/dist"], "file": {"relative": "dist", "tree": true}},
			["allow workspace"],
		],
		[
			"deletes sources",
			{"action": "fs.delete", "targets": ["/w/src"], "file": {"relative": "src", "tree": true}},
			[],
		],
		["writes everywhere", {"action": "fs.write", "targets": ["/w"], "file": {"relative": ".", "tree": true}}, []],
		["writes a scratch file", {"action": "fs.write", "targets": ["/tmp/a"], "file": {}}, ["allow outside"]],
		["reads a header", {"action": "fs.read", "targets": ["/usr/include/a.h"], "file": {}}, ["allow outside"]],
		["writes a header", {"action": "fs.write", "targets": ["/usr/include/a.h"], "file": {}}, []],
	]
	found := workspace.rulings with input.parts as [part]
		with input.session.contract.workspace as "/w"

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
