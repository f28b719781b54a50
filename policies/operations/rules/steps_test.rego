package throughline.operations.rules.steps_test

import data.throughline.operations.rules.steps

_parts := [{
	"action": "shell.exec",
	"targets": ["npm test"],
	"command": ["npm", "test"],
	"steps": [{"action": "shell.exec", "targets": ["seed load --all"], "command": ["seed", "load"]}],
}]

_effects(operations) := effects if {
	rulings := steps.rulings with input as {"parts": _parts, "session": {}} with data.settings.operations as operations
	effects := {ruling.effect | some ruling in rulings}
}

test_a_denied_command_is_denied_inside_a_script if _effects({"commands": {"seed": "deny"}}) == {"deny"}

test_the_longest_entry_wins if _effects({"commands": {"seed": "deny", "seed load": "allow"}}) == set()

test_a_rule_asks_inside_a_script if {
	_effects({"rules": {"seeds": {"effect": "ask", "targets": ["seed load**"]}}}) == {"ask"}
}
