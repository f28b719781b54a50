# METADATA
# title: Patterns and selectors
# description: |
#   In a pattern, `*` matches within one `/` segment and `**` matches across segments. Every other character
#   stands for itself. `a/**` also matches `a`, and `a/**/b` also matches `a/b`.
package throughline.lib.match

# METADATA
# description: Whether the whole of the text fits the pattern.
# scope: document
pattern(wanted, text) if wanted == text

pattern(wanted, text) if {
	contains(wanted, "*")
	pieces := split(wanted, "*")

	# Two cheap tests turn most texts away first.
	startswith(text, trim_suffix(pieces[0], "/"))
	endswith(text, pieces[count(pieces) - 1])
	_fits(wanted, pieces, text)
}

# METADATA
# description: Whether the text fits one of the patterns.
any_pattern(patterns, text) if {
	some wanted in patterns
	pattern(wanted, text)
}

# METADATA
# description: |
#   Whether the selector's `actions`, `targets`, `projects`, `agents` and `roles` match the part and the session.
#   `lib.selector` reads a whole selector.
#   A selector with `targets` matches only a part that has targets, and all of them must fit.
selects(selector, part, session) if {
	_field(selector, "actions", part, "action")
	_field(selector, "projects", session, "project")
	_field(selector, "agents", session, "agent")
	_field(selector, "roles", session, "role")
	_targets(selector, part)
}

_field(selector, field, _, _) if not selector[field]

_field(selector, field, subject, key) if any_pattern(selector[field], subject[key])

_targets(selector, _) if not selector.targets

_targets(selector, part) if {
	count(part.targets) > 0
	every target in part.targets {
		any_pattern(selector.targets, target)
	}
}

# One `*`.
_fits(_, pieces, text) if {
	count(pieces) == 2
	startswith(text, pieces[0])
	rest := trim_prefix(text, pieces[0])
	endswith(rest, pieces[1])
	not contains(trim_suffix(rest, pieces[1]), "/")
}

# One `**`.
_fits(_, [head, "", tail], text) if {
	startswith(text, head)
	endswith(trim_prefix(text, head), tail)
}

_fits(_, [head, "", tail], text) if {
	endswith(head, "/")
	substring(tail, 0, 1) in {"", "/"}
	text == concat("", [trim_suffix(head, "/"), tail])
}

# A literal between two `**`.
_fits(_, ["", "", literal, "", ""], text) if contains(concat("", [text, _slash_of(literal)]), literal)

# No regular expression is used: the compiled module corrupts its memory once it has compiled a hundred of them.
_fits(wanted, pieces, text) if {
	count(pieces) > 2
	not _simple(pieces)
	every piece in pieces {
		contains(text, trim_suffix(piece, "/"))
	}

	segments := split(text, "/")
	steps := [step | some index, segment in split(wanted, "/"); some step in _steps(index, segment)]
	[taken, places] := _take_1024(steps, segments, [0, {[0, segments[0]]}])
	taken == count(steps)
	[count(segments) - 1, ""] in places
}

_simple([_, "", _])

_simple(["", "", _, "", ""])

_slash_of(literal) := "/" if endswith(literal, "/")

else := ""

# A step is a way to move on in the text, and the literal that must come next.
_steps(index, segment) := [["/**", ""]] if {
	index > 0
	segment == "**"
} else := [[_move(index, position, pieces), piece] | some position, piece in pieces] if {
	pieces := split(segment, "*")
}

_move(index, position, pieces) := "" if {
	[index, position] == [0, 0]
} else := "/" if {
	position == 0
} else := "**" if {
	pieces[position] == ""
	position < count(pieces) - 1
} else := "*"

# A place is the index of a segment of the text, and what is left of that segment.
_after(["", literal], _, places) := {[0, trim_prefix(rest, literal)] |
	some [_, rest] in places
	startswith(rest, literal)
}

_after(["/", literal], segments, places) := {[index + 1, trim_prefix(segments[index + 1], literal)] |
	some [index, ""] in places
	startswith(segments[index + 1], literal)
}

_after(["*", literal], _, places) := {[index, left] |
	some [index, rest] in places
	some left in _past(literal, rest)
}

_after(["**", _], segments, places) := places | {[index, segment] |
	first := min({at | some [at, _] in places})
	some index, segment in segments
	index > first
}

_after(["/**", _], segments, places) := {[index, ""] |
	first := min({at | some [at, ""] in places})
	some index in numbers.range(first, count(segments) - 1)
}

# Before another wildcard the first occurrence is the best, and before the segment's end the last.
_past("", _) := {""}

_past(literal, rest) := {concat(literal, array.slice(pieces, 1, count(pieces)))} | {"" | endswith(rest, literal)} if {
	literal != ""
	contains(rest, literal)
	pieces := split(rest, literal)
}

# Rego has no loop that carries a value, so each of these takes the steps of the one below it several times over.
# They pass on how many steps are taken, and the places that those can lead to.
_take_1024(steps, text, run) := _take_256(steps, text, _take_256(steps, text, half)) if {
	steps[run[0]]
	half := _take_256(steps, text, _take_256(steps, text, run))
} else := run

_take_256(steps, text, run) := _take_64(steps, text, _take_64(steps, text, half)) if {
	steps[run[0]]
	half := _take_64(steps, text, _take_64(steps, text, run))
} else := run

_take_64(steps, text, run) := _take_16(steps, text, _take_16(steps, text, half)) if {
	steps[run[0]]
	half := _take_16(steps, text, _take_16(steps, text, run))
} else := run

_take_16(steps, text, run) := _take_4(steps, text, _take_4(steps, text, half)) if {
	steps[run[0]]
	half := _take_4(steps, text, _take_4(steps, text, run))
} else := run

_take_4(steps, text, run) := _take_1(steps, text, _take_1(steps, text, half)) if {
	steps[run[0]]
	half := _take_1(steps, text, _take_1(steps, text, run))
} else := run

_take_1(steps, text, run) := [run[0] + 1, _after(steps[run[0]], text, run[1])] if {
	steps[run[0]]
} else := run
