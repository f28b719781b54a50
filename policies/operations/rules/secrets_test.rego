package throughline.operations.rules.secrets_test

import data.throughline.operations.rules.secrets

test_a_part_that[name] if {
	some [name, part, expected] in [
		[
			"reads a secret",
			{"action": "fs.read", "targets": ["/w/.env"], "file": {"relative": ".env"}},
			["ask secret-file"],
		],
		[
			"lists a secret",
			{"action": "fs.read", "targets": ["/w/.env"], "file": {"relative": ".env", "namesOnly": true}},
			[],
		],
		[
			"writes a hook",
			{"action": "fs.write", "targets": ["/w/.git/hooks/a"], "file": {"relative": ".git/hooks/a"}},
			["ask sensitive-file"],
		],
		[
			"reads a hook",
			{"action": "fs.read", "targets": ["/w/.git/hooks/a"], "file": {"relative": ".git/hooks/a"}},
			[],
		],
	]
	found := secrets.rulings with input.parts as [part]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
