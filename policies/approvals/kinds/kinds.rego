# METADATA
# title: What is merely unknown
# description: |
#   A part is merely unknown when only the default asks about it, and nothing in it suggests a consequence. Such a
#   part has kinds, each an action and a pattern, which are what "always" remembers. Any other part has none.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.kinds

import data.throughline.approvals.kinds.directory
import data.throughline.approvals.kinds.program
import data.throughline.approvals.kinds.words
import data.throughline.authorize.effects
import data.throughline.operations

asking contains ruling.part if some ruling in effects.asks

_asked_by_name contains ruling.part if {
	some ruling in effects.asks
	ruling.rule != "default"
}

# METADATA
# description: The kinds of each part that is merely unknown, by its index. All of them must be remembered to lift its ask.
found[index] := wanted if {
	some index in (asking - _asked_by_name)
	part := input.parts[index]
	part.understood
	not "within" in object.keys(part)
	not data.settings.operations.actions[part.action]

	# In a parent's other workspace the same words may do something else.
	every parts in object.get(input, "ancestorParts", {}) {
		parts[index] == part
	}

	wanted := _kinds(part.action, part, index)
	every kind in wanted {
		count(kind.pattern) <= 512
		not regex.match(`[\x00-\x1f\x7f*]`, trim_suffix(kind.pattern, "/**"))
	}
}

# METADATA
# description: Whether remembering this action and pattern takes in the kind.
covers(action, pattern, kind) if {
	kind.action in {action, object.get({"fs.read": "fs.list"}, action, action)}
	_holds(pattern, kind.pattern)
}

_holds(pattern, other) if pattern == other

_holds(pattern, other) if {
	endswith(pattern, "/**")
	endswith(other, "/**")
	startswith(other, trim_suffix(pattern, "**"))
}

_kinds("shell.exec", part, _) := {{"action": "shell.exec", "pattern": program.pattern(part)}} if not part.outside

_kinds("shell.exec", part, _) := {{"action": "shell.cd", "pattern": directory.to_work_in(part.outside)}} | own if {
	inside := object.remove(part, ["outside"])

	# regal ignore:with-outside-test-context
	rulings := operations.rulings with input.parts as [inside]
	own := _inside({ruling.rule | some ruling in rulings; ruling.effect != "allow"}, inside)
}

_kinds("fs.read", part, index) := {{"action": action, "pattern": directory.to_read(part, index)}} if {
	action := {true: "fs.list", false: "fs.read"}[object.get(part.file, "namesOnly", false)]
}

_kinds("fs.write", part, index) := {{"action": "fs.write", "pattern": directory.to_write(part, index)}}

# An address that is not a public name may be the gate, a neighbour or a cloud's metadata.
_kinds("net.fetch", part, _) := {{"action": "net.fetch", "pattern": $"{origin}/**"}} if {
	[[_, origin, suffix]] := regex.find_all_string_submatch_n(`^(https?://(?:[a-z0-9_-]+\.)+([a-z][a-z0-9-]+)(?::\d+)?)/`, part.targets[0], 1)
	not suffix in {"localhost", "localdomain", "local", "internal", "arpa"}
	not _fetches_code
}

_kinds("mcp.call", part, _) := {{"action": "mcp.call", "pattern": target}} if {
	target := part.targets[0]
	segments := split(target, "/")
	not words.tool_acts(segments[count(segments) - 1])
}

# Reading a host's pages is one thing, and taking a repository from it another.
_fetches_code if {
	some part in input.parts
	part.command[0] == "git"
	part.command[1] in {"clone", "pull", "fetch", "submodule"}
}

_inside(rules, _) := set() if count(rules) == 0

_inside(rules, part) := {{"action": "shell.exec", "pattern": program.pattern(part)}} if rules == {"default"}
