package throughline.operations.rules.catastrophic_test

import data.throughline.operations.rules.catastrophic

test_a_part_that[name] if {
	some [name, part, expected] in [
		["deletes the root", {"action": "fs.delete", "targets": ["/"], "file": {}}, ["deny catastrophic"]],
		[
			"empties a home",
			{"action": "fs.delete", "targets": ["/root/*"], "file": {"home": "~/*"}},
			["deny catastrophic"],
		],
		["deletes a file", {"action": "fs.delete", "targets": ["/etc/a"], "file": {}}, []],
		["writes a disk", {"action": "fs.write", "targets": ["/dev/sda"], "file": {}}, ["deny catastrophic"]],
		[
			"takes over /usr",
			{"action": "fs.write", "targets": ["/usr"], "file": {"tree": true, "namesOnly": true}},
			["deny catastrophic"],
		],
		["reads the root", {"action": "fs.read", "targets": ["/"], "file": {}}, []],
	]
	found := catastrophic.rulings with input.parts as [part]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
