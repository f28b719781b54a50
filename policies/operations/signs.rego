# METADATA
# title: Signs of a consequence
# description: |
#   What a script does may not be seen, but its name, its options or its environment can say that it deploys or
#   reaches production. Such a part is asked about under a rule name of its own, since it is not merely unknown.
package throughline.operations.signs

import data.throughline.operations.profile

# METADATA
# description: The rule that a part's sign is reported under, and the reason, by the part's index.
# scope: document
found[index] := {"rule": "script-name", "reason": $"the word \"{min(words)}\" suggests an effect beyond the project"} if {
	some index, part in input.parts
	words := _telling(part.script)
	count(words) > 0
}

found[index] := {"rule": "production", "reason": "it points what runs at a live environment"} if {
	not _only_builds
	some index, part in input.parts
	part.action == "shell.assign"
	[name, value] := split(lower(part.targets[0]), "=")
	value in {"prod", "production", "staging", "live"}
	words := split(name, "_")
	words[count(words) - 1] in {"env", "environment", "stage", "profile", "mode", "target"}
}

_builders := {"build", "compile", "assemble", "bundle", "package"}

_checkers := _builders | {"test", "tests", "spec", "check", "lint", "typecheck", "verify", "validate", "gen", "generate", "bench", "plot"}

_telling(script) := (in_name | in_options) - _flavours(name) if {
	profile.balanced
	name := _name(script)
	in_name := {word | some word in name; _kind(word) in _kinds_that_tell(name)}
	in_options := {word | some word in object.get(script, "options", script.arguments); _kind(word) == "ask"}
} else := {word |
	some word in array.concat(_name(script), script.arguments)
	data.settings.operations.scripts[word] == "ask"
}

_name(script) := object.get(script, "task", script.name)

_kind(word) := "allow" if data.settings.operations.scripts[word] == "allow"

else := kind if {
	kind := data.settings.operations.balanced.scripts[word]
}

else := data.settings.operations.scripts[word]

# `check-db` is about a database, and `db:up` acts on one.
_kinds_that_tell(name) := {"ask"} if _starts(name, _checkers)

else := {"ask", "topic"}

# `build:prod` says which build is made.
_flavours(name) := {"prod", "production", "staging", "release"} if _starts(name, _builders)

else := set()

_starts(name, verbs) if {
	name[0] in verbs
	not "and" in name
}

_only_builds if {
	some part in input.parts
	_builds(part)
	every other in input.parts {
		not _runs_the_project(other)
	}
}

_builds(part) if _starts(_name(part.script), _builders)

_builds(part) if {
	not part.script
	some word in part.command
	word in {"build", "compile", "webpack", "rollup", "install", "ci"}
}

_runs_the_project(part) if {
	part.script
	not _builds(part)
}

_runs_the_project(part) if {
	some word in part.command
	word in {"start", "test", "dev", "serve", "-c", "-e"}
}
