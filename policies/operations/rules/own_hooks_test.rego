package throughline.operations.rules.own_hooks_test

import data.throughline.operations.rules.own_hooks

test_git[name] if {
	some [name, command, files, expected] in [
		["stashes", ["git", "stash", "push"], ["/w/settings.json"], ["ask"]],
		["switches", ["git", "switch"], ["/w/settings.json"], ["ask"]],
		["lists", ["git", "stash", "list"], ["/w/settings.json"], []],
		["has no hooks to change", ["git", "switch"], [], []],
	]
	found := own_hooks.rulings with input.server.hookFiles as files
		with input.parts as [{"action": "shell.exec", "targets": ["git"], "command": command}]

	[ruling.effect | some ruling in found] == expected
}
