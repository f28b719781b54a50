# METADATA
# title: Shell variables
# description: Allows setting and expanding variables, but for those that `variables` in the settings picks out.
package throughline.operations.rules.variables

import data.throughline.operations.signs

rulings contains {"effect": "allow", "rule": "variables", "part": index, "message": "It is an ordinary variable."} if {
	some index, part in input.parts
	_ordinary(part.action, part.variable, part.targets[0])
	not _is_sign(part, index)
}

rulings contains {"effect": "ask", "rule": "secret-variable", "part": index, "message": message} if {
	some index, part in input.parts
	part.action == "shell.expand"
	message := _exposes(part)
}

_ordinary("shell.expand", name, _) if not _secret(name)

_ordinary("shell.assign", name, assignment) if _effect(name, assignment) == "allow"

_is_sign(part, index) if {
	signs.found[index]
	not data.settings.operations.variables.assign[part.targets[0]] == "allow"
}

_exposes(part) := $"Using the variable {part.variable} needs approval: it may hold a credential." if {
	_secret(part.variable)
}

_exposes(part) := "Printing the whole environment needs approval. Name the variable that you need." if not part.variable

_secret(name) if {
	name == upper(name)
	some word in split(name, "_")
	data.settings.operations.variables.secret[word]
}

# `POSTGRES_URL` holds a password, and neither `POSTGRES_PORT` nor `BASE_URL` does.
_secret(name) if {
	words := split(replace(name, "_URI", "_URL"), "_")
	some first in words
	some second in words
	data.settings.operations.variables.secret[concat("_", [first, second])]
}

# The most exact entry wins: NAME=value, NAME, then FIRST_* and *_LAST.
_effect(name, assignment) := effect if {
	effect := data.settings.operations.variables.assign[concat("=", array.slice(split(assignment, "="), 0, 2))]
	not contains(assignment, " ")
} else := effect if {
	effect := data.settings.operations.variables.assign[name]
} else := "ask" if {
	words := split(upper(name), "_")
	count(words) > 1
	some key in [concat("_", [words[0], "*"]), concat("_", ["*", words[count(words) - 1]])]
	data.settings.operations.variables.assign[key] == "ask"
} else := "allow"
