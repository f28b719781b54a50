# METADATA
# title: Commands and scripts
# description: |
#   Rules on a command by `commands` in the settings, and on one of the project's own scripts by the words of its
#   name. The files and addresses that a command names are parts of their own.
package throughline.operations.rules.commands

import data.throughline.operations.explain

rulings contains ruling if {
	some index, part in input.parts
	part.command
	ruling := _ruling(_effect(part), part, index)
}

_ruling("allow", part, index) := {"effect": "allow", "rule": "commands", "part": index, "message": message} if {
	not part.outside
	message := "It is an ordinary development command."
}

_ruling("deny", part, index) := {"effect": "deny", "rule": "commands", "part": index, "message": message} if {
	message := $"{explain.subject(part)} is denied by the settings. Do the task another way, or ask a person to run it."
}

# The longest entry wins, so `git stash` can be allowed and `git stash drop` not.
_effect(part) := effect if {
	effect := data.settings.operations.commands[concat(" ", part.command)]
} else := effect if {
	count(part.command) == 3
	effect := data.settings.operations.commands[concat(" ", [part.command[0], part.command[1]])]
} else := effect if {
	effect := data.settings.operations.commands[part.command[0]]
} else := "allow" if {
	_ordinary(part.script)
}

_ordinary(script) if {
	words := data.settings.operations.scripts
	{effect | some effect in object.filter(words, script.name)} == {"allow"}
	not "ask" in object.filter(words, script.arguments)
}
