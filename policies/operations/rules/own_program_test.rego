package throughline.operations.rules.own_program_test

import data.throughline.operations.rules.own_program

test_a_part_that[name] if {
	some [name, part, expected] in [
		["writes the unit", {"action": "fs.write", "targets": ["~/.config/systemd/user/throughline.service"], "file": {}}, 1],
		["plants a Node", {"action": "fs.write", "targets": ["~/.nvm/versions/node/v99.0.0"], "file": {}}, 1],
		["reads the package", {"action": "fs.read", "targets": ["/usr/lib/node_modules/throughline/a"], "file": {}}, 0],
		["is in the workspace", {"action": "fs.write", "targets": ["/w/bin/node"], "file": {"relative": "bin/node"}}, 0],
		["stops the service", _command(["systemctl", "stop", "throughline"]), 1],
		["ends it", {"action": "shell.exec", "targets": ["pkill -f throughline"], "command": ["pkill"]}, 1],
		["asks after it", _command(["systemctl", "status", "throughline"]), 0],
		["removes the package", _command(["npm", "uninstall", "-g", "throughline"]), 1],
	]

	count(own_program.rulings) == expected with input.parts as [part]
}

_command(words) := {"action": "shell.exec", "targets": [concat(" ", words)], "command": words}
