# METADATA
# title: The commands inside a script
# description: |
#   Only the consequences inside a script are parts. A team's own word on any other command holds there too: a `deny`
#   in `commands`, and a rule that asks or denies.
package throughline.operations.rules.steps

import data.throughline.lib.selector

rulings contains {"effect": "deny", "rule": "commands", "part": index, "message": message} if {
	some index, part in input.parts
	some step in part.steps
	_entry(step.command) == "deny"
	message := $"{_subject(part, step)}, which the settings deny. Do the task another way, or ask a person to run it."
}

rulings contains {"effect": rule.effect, "rule": name, "part": index, "message": message} if {
	some index, part in input.parts
	count(part.steps) > 0
	some name, rule in data.settings.operations.rules
	rule.effect != "allow"
	not selector.possibly(rule, part, input.session)
	some step in part.steps
	selector.possibly(rule, object.union(part, step), input.session)
	verdict := {"ask": "needs approval", "deny": "is denied"}[rule.effect]
	advice := object.get(rule, "message", "")
	message := trim_space($"{_subject(part, step)}, which {verdict} by the rule {name}. {advice}")
}

_subject(part, step) := $"`{concat(" ", part.command)}` runs `{concat(" ", step.command)}`"

# The longest entry wins.
_entry(command) := [effect |
	some length in [3, 2, 1]
	effect := data.settings.operations.commands[concat(" ", array.slice(command, 0, length))]
][0]
