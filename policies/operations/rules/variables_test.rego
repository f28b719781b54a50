package throughline.operations.rules.variables_test

import data.throughline.operations.rules.variables

test_a_part_that[name] if {
	some [name, part, expected] in [
		["sets CI", {"action": "shell.assign", "targets": ["CI=1"], "variable": "CI"}, ["allow variables"]],
		["sets PATH", {"action": "shell.assign", "targets": ["PATH=."], "variable": "PATH"}, []],
		["sets a proxy", {"action": "shell.assign", "targets": ["https_proxy=a"], "variable": "https_proxy"}, []],
		[
			"sets a plain pager",
			{"action": "shell.assign", "targets": ["GIT_PAGER=cat"], "variable": "GIT_PAGER"},
			["allow variables"],
		],
		[
			"sets another pager",
			{"action": "shell.assign", "targets": ["GIT_PAGER=cat|sh"], "variable": "GIT_PAGER"},
			[],
		],
		["expands USER", {"action": "shell.expand", "targets": ["USER"], "variable": "USER"}, ["allow variables"]],
		[
			"expands a token",
			{"action": "shell.expand", "targets": ["GH_TOKEN"], "variable": "GH_TOKEN"},
			["ask secret-variable"],
		],
		["prints all", {"action": "shell.expand", "targets": []}, ["ask secret-variable"]],
	]
	found := variables.rulings with input.parts as [part]

	[$"{ruling.effect} {ruling.rule}" | some ruling in found] == expected
}
