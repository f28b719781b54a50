# METADATA
# title: The balanced profile
# description: |
#   Also allows the project's own code, local tools, questions, and doubts that cannot hide a consequence. An entry
#   in a table of the settings comes first, and what is not known still asks.
package throughline.operations.rules.balanced

import data.throughline.lib.match
import data.throughline.operations.files
import data.throughline.operations.profile
import data.throughline.operations.signs

rulings contains {"effect": "allow", "rule": "balanced", "part": index, "message": message} if {
	profile.balanced
	some index, part in input.parts
	not signs.found[index]
	message := _why(part)
}

# Git may run in a scratch directory, and would obey what is written there.
rulings contains {"effect": "ask", "rule": "sensitive-file", "part": index, "message": message} if {
	profile.balanced
	some index, part in input.parts
	part.action == "fs.write"
	not part.file.relative
	_is_scratch(part.targets[0])
	some place in ["/.git/config", "/.git/hooks"]
	contains(lower(part.targets[0]), place)
	message := $"Writing {part.targets[0]} needs approval: git runs what it says."
}

_why(part) := "What is not known of it cannot be a consequence." if profile.tolerates(part)

else := _why_run(part) if {
	part.command
	_in_reach(part)
}

else := _why_action(part.action, part) if {
	part.understood
	object.get(data.settings.operations.actions, part.action, "allow") == "allow"
}

# In the workspace, `commands` has said this already.
_why_run(part) := "It is an ordinary development command." if {
	part.outside
	_entry(part.command) == "allow"
} else := "It is the project's own code." if {
	part.script
	not part.nature == "outward"
	_entry(part.command) == "none"
} else := "It works on this machine, or only asks." if {
	part.nature == "local"
	_entry(part.command) == "none"
}

_entry(command) := effect if {
	effect := data.settings.operations.commands[concat(" ", command)]
} else := effect if {
	effect := data.settings.operations.commands[concat(" ", array.slice(command, 0, 2))]
} else := object.get(data.settings.operations.commands, command[0], "none")

_in_reach(part) if not part.outside

_in_reach(part) if _is_scratch(part.outside)

# The neighbours of a workspace under /tmp are other checkouts.
_is_scratch(path) if {
	is_string(input.session.contract.workspace)
	some pattern in ["/tmp/**", "/private/tmp/**"]
	match.pattern(pattern, path)
	data.settings.operations.files.outside[pattern] == "write"
	not match.pattern(pattern, input.session.contract.workspace)
}

_why_action("net.search", _) := "It only asks."

_why_action("net.fetch", part) := "It only asks a server on this machine." if {
	wanted := _loopback_port(part.targets[0])
	every port in _gate_ports {
		port != wanted
	}
}

_why_action("fs.read", part) := "It is installed code." if {
	not part.file.relative
	not _is_withheld(part)
	some pattern, access in data.settings.operations.balanced.outside
	access == "read"
	files.fits(pattern, part)
}

_why_action("fs.delete", part) := "The command made this directory itself." if {
	match.pattern("/tmp/tmp.XXXXXXXXXX/**", part.targets[0])
}

_why_action("shell.assign", part) := "Its value leads nowhere else." if {
	value := trim_prefix(part.targets[0], concat("", [part.variable, "="]))
	_stays_here(part.variable, value)
}

# Where they are not known, any port may be the gate's.
_gate_ports := ports if {
	ports := object.get(input.server, "ports", [])
	count(ports) > 0
}

_is_withheld(part) if {
	some pattern, access in data.settings.operations.files.outside
	access == "ask"
	files.fits(pattern, part)
}

# The reader has put the address in its normal form, with no user in it.
_loopback_port(url) := _port(scheme, trim_prefix(authority, host)) if {
	[scheme, _, authority] := array.slice(split(url, "/"), 0, 3)
	some host in ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"]
	startswith(authority, host)
}

_port("http:", "") := 80

_port("https:", "") := 443

_port(scheme, rest) := to_number(trim_prefix(rest, ":")) if {
	scheme in {"http:", "https:"}
	startswith(rest, ":")
}

_stays_here("PATH", value) if {
	every entry in split(value, ":") {
		_holds_installed_programs(entry)
	}
}

# Only where nothing but a name's last word made it ask.
_stays_here(name, value) if {
	not data.settings.operations.variables.assign[name]
	words := split(upper(name), "_")
	not data.settings.operations.variables.assign[concat("_", [words[0], "*"])]
	_is_plain(words[count(words) - 1], name, value)
}

_holds_installed_programs(entry) if entry in {"$PATH", "${PATH}"}

_holds_installed_programs(entry) if {
	match.any_pattern(data.settings.operations.balanced.programDirectories, entry)
	not contains(entry, "..")
	not contains(entry, "$")
	not contains(entry, "`")
	not startswith(entry, input.session.contract.workspace)
}

# Programs take settings from upper-case names, and proxies from either kind.
_is_plain(last, name, _) if {
	last in {"PATH", "URL", "URI", "HOST", "HOME", "OPTS", "OPTIONS", "COMMAND", "CONFIG"}
	name == lower(name)
}

_is_plain(last, _, value) if {
	last in {"URL", "URI", "HOST"}
	regex.match(`^(?:[\w+]+://(?:[\w.:-]*@)?)?(?:localhost|127\.0\.0\.1)(?::\d+)?(?:/[\w./-]*)?$|^(?:sqlite|file):[\w./:-]*$`, value)
	every port in _gate_ports {
		not contains(value, $":{port}")
	}
}
