# METADATA
# title: Where a part works
# description: A part on a file works where that file is, and any other in the working directory of its command.
package throughline.lib.directories

import data.throughline.lib.match
import data.throughline.operations.files

# METADATA
# description: Whether the part works in or below one of the directories. It is "yes", "no" or "maybe".
answer(patterns, part, session) := "no" if {
	# A refund in a session with no workspace is in no directory at all.
	session.contract.workspace == null
	count(object.filter(part, ["file", "directories"])) == 0
	not split(part.action, ".")[0] in {"fs", "shell"}
	input.operation.action != "shell.exec"
} else := only if {
	below := [concat("/", [pattern, "**"]) | some pattern in patterns]
	answers := {_answer(below, place, part) | some place in _places(part, session.contract.workspace)}
	count(answers) == 1
	some only in answers
} else := "maybe"

# Each place is the ways to write one path. Null is one that cannot be told.
_places(part, _) := [null] if {
	part.file
	not part.understood
} else := [object.union(object.filter(part.file, ["relative", "home"]), {"full": part.targets[0]})] if {
	part.file
}

_places(part, workspace) := [_place(directory, workspace) | some directory in object.get(part, "directories", ["."])] if {
	not part.file
}

_place(directory, workspace) := null if {
	directory == null
} else := _with_home({"full": directory}) if {
	substring(directory, 0, 1) in {"/", "~"}
} else := _with_home({"relative": directory, "full": trim_suffix(concat("/", [workspace, directory]), "/.")}) if {
	is_string(workspace)
} else := null

_with_home(place) := object.union(place, {"home": concat("/", array.concat(["~"], array.slice(segments, 3, count(segments))))}) if {
	segments := split(place.full, "/")
	count(segments) > 2
	segments[1] in {"home", "Users"}
} else := place

_answer(patterns, place, part) := "maybe" if {
	place == null
} else := "yes" if {
	some path in place
	match.any_pattern(patterns, path)
} else := "yes" if {
	place.relative
	"./**" in patterns
} else := "maybe" if {
	some pattern in patterns
	_could_be(pattern, place, part)
} else := "no"

# Some file systems ignore case.
_could_be(pattern, place, _) if {
	some path in place
	match.pattern(lower(pattern), lower(path))
}

# Outside the workspace, this may be the same directory in another checkout.
_could_be(pattern, place, _) if {
	not place.relative
	match.pattern(concat("/", ["**", pattern]), place.full)
}

# The workspace itself may be that directory, or lie within it.
_could_be(pattern, place, _) if {
	count(split(pattern, "/")) > 2
	not match.pattern(concat("/", ["**", pattern]), concat("/", ["", place.relative]))
	match.pattern(concat("/", ["**", pattern]), place.full)
}

_could_be(pattern, _, part) if {
	not part.file.namesOnly
	files.may_reach(pattern, part)
}
