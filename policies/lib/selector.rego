# METADATA
# title: Selectors
# description: |
#   Whether a selector picks a part. Sometimes that cannot be told, so there are two answers: whatever makes a call
#   easier goes by `surely`, and whatever makes it harder by `possibly`.
package throughline.lib.selector

import data.throughline.lib.directories
import data.throughline.lib.match
import data.throughline.lib.params
import data.throughline.lib.schedule
import data.throughline.operations.files
import data.throughline.operations.rules.secrets
import data.throughline.operations.rules.variables

# METADATA
# description: Whether every field matches beyond doubt, and no exception could.
surely(selector, part, session) if {
	_matches(selector, part, session)
	_sure(selector, part, session)
	every exception in _exceptions(selector) {
		not _may_except(exception, part, session, marking)
	}
}

# METADATA
# description: Whether every field matches or cannot be told, and no exception surely does.
possibly(selector, part, session) if {
	_matches(selector, part, session)
	_possible(selector, part, session, marking)
	not _excepted(selector, part, session, marking)
}

# METADATA
# description: Like `possibly`, and also for a part that could take in a target which it does not name.
may_reach(selector, part, session) if {
	_reaches(selector, part, session)
	_possible(selector, part, session, marking)
	not _excepted(selector, part, session, marking)
}

# METADATA
# description: The session and each agent above it, with the parts as they lie in that one's workspace.
chain := array.concat([{"session": input.session, "parts": input.parts}], [{"session": ancestor, "parts": parts} |
	some ancestor in input.ancestors
	parts := object.get(input, ["ancestorParts", ancestor.id], input.parts)
])

# METADATA
# description: For each mark that this call sets if it is allowed, the parts that set it.
marking[name] contains part if {
	some name, mark in data.settings.marks
	some agent in chain
	some part in agent.parts
	_reaches(mark, part, agent.session)
	_possible(mark, part, agent.session, {})
	not _excepted(mark, part, agent.session, {})
}

# A path may be written in full, from the workspace or from `~`.
_matches(selector, part, session) if {
	match.selects(selector, part, session)
} else if {
	selector.targets
	some form in ["relative", "home"]
	match.selects(selector, {"action": part.action, "targets": [part.file[form]]}, session)
}

_reaches(selector, part, session) if {
	_matches(selector, part, session)
} else if {
	_could_be_among(selector, part)
	match.selects(object.remove(selector, ["targets"]), part, session)
}

# A push that names no branch, for one, could be to the branch that a rule protects.
_could_be_among(selector, part) if {
	count(part.targets) == 0
	selector.actions
}

_could_be_among(selector, part) if {
	_wide(part)
	not part.file.namesOnly
	some pattern in selector.targets
	files.may_reach(pattern, part)
}

_wide(part) if part.file.tree

_wide(part) if part.file.glob

# A mark is set on what a call may have done, so `after` is never sure.
_sure(selector, part, session) if {
	not selector.after
	_answers(selector, part, session) - {"yes"} == set()
}

_possible(selector, part, session, setting) if {
	not "no" in _answers(selector, part, session)
	every name in object.get(selector, "after", []) {
		_carries(name, part, setting)
	}
}

_carries(name, _, _) if input.marks[name]

# One command can read and then send. A parent sees the same part from another workspace.
_carries(name, part, setting) if {
	some other in setting[name]
	[other.action, other.targets] != [part.action, part.targets]
}

_answers(selector, part, session) := {_answer(field, wanted, part, session) |
	some field in ["directories", "where", "schedule", "secrets"]
	wanted := selector[field]
}

default _answer(_, _, _, _) := "maybe"

_answer("directories", wanted, part, session) := directories.answer(wanted, part, session)

_answer("where", wanted, _, _) := params.answer(wanted)

_answer("schedule", wanted, _, _) := schedule.answer(wanted)

_answer("secrets", _, part, _) := "yes" if part in _secret_parts

_answer("secrets", _, part, _) := "no" if not part in _secret_parts

_secret_parts contains input.parts[ruling.part] if {
	some ruling in (secrets.rulings | variables.rulings)
	ruling.rule in {"secret-file", "secret-variable"}
}

_exceptions(selector) := selector.except if is_array(selector.except)

else := [selector.except] if selector.except

else := []

# Rego has no recursion, so an exception's own exceptions are spelt out, and have none.
_excepted(selector, part, session, setting) if {
	some exception in _exceptions(selector)
	_covers(exception, part, session)
	every inner in _exceptions(exception) {
		not _touches(inner, part, session, setting)
	}
}

_may_except(exception, part, session, setting) if {
	_touches(exception, part, session, setting)
	every inner in _exceptions(exception) {
		not _covers(inner, part, session)
	}
}

_covers(selector, part, session) if {
	_matches(_for_all_of(selector, part), part, session)
	_sure(selector, part, session)
}

_touches(selector, part, session, setting) if {
	_reaches(selector, part, session)
	_possible(selector, part, session, setting)
}

# An exception that names no actions still cannot tell what a part with no target acts on.
_touches(selector, part, session, setting) if {
	count(part.targets) == 0
	match.selects(object.remove(selector, ["targets"]), part, session)
	_possible(selector, part, session, setting)
}

# Only a pattern that ends in `**` holds all that lies below a directory.
_for_all_of(selector, part) := object.union(selector, {"targets": deep}) if {
	selector.targets
	_deep(part.file)
	deep := [pattern | some pattern in selector.targets; endswith(pattern, "**")]
} else := selector

_deep(file) if file.tree

_deep(file) if contains(file.glob, "**")
