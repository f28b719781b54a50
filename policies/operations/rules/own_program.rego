# METADATA
# title: Throughline's own program
# description: |
#   Asks before a change to what runs the gate and its hooks: the package, Node and the service. The default would
#   ask too, but this ruling is not lifted by a rule that allows, nor by observe mode.
package throughline.operations.rules.own_program

import data.throughline.operations.explain

rulings contains {"effect": "ask", "rule": "own-program", "part": index, "message": message} if {
	some index, part in input.parts
	_changes(part.action, part)
	message := $"{explain.subject(part)} needs approval: it may change the program that runs Throughline or its hooks."
}

_changes(action, part) if {
	action in {"fs.write", "fs.delete"}
	part.file
	not part.file.relative
	path := concat("", [lower(part.targets[0]), "/"])
	some place in _places
	contains(path, place)
}

_changes("shell.exec", part) if {
	part.command[0] in {"systemctl", "launchctl", "pkill", "killall"}
	not concat("", array.slice(part.command, 1, 2)) in {"status", "is-active", "show", "cat", "list", "print"}
	contains(lower(part.targets[0]), "throughline")
}

_changes("shell.exec", part) if {
	part.command[0] in {"npm", "pnpm", "yarn", "bun"}
	words := split(part.targets[0], " ")
	some word in words
	startswith(word, "throughline")
	some scope in ["-g", "--global", "global"]
	scope in words
}

# A hook whose Node is removed takes the newest one in the same folder of versions.
_places := [
	"/node_modules/throughline/", "/throughline/dist/", "/throughline.service", "/launchagents/throughline.plist/",
	"/bin/node/", "/versions/node/", "/cellar/node/", "/cellar/node@", "/node-versions/", "/installs/node/",
	"/installs/nodejs/", "/image/node/", "nodenv/versions/",
]
