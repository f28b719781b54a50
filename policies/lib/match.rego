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

	# A regular expression is compiled on every evaluation, so two cheap tests turn most texts away first.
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
#   Whether every field that the selector gives matches the part and the session.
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

_fits(wanted, pieces, text) if {
	count(pieces) > 2
	not _one_double_star(pieces)
	regex.match(_expression(wanted), text)
}

_one_double_star([_, "", _])

_expression(wanted) := $"(?s)^{body}$" if {
	# `\E` would end the quoting, so a backslash is written outside it.
	quoted := concat("", [`\Q`, replace(wanted, `\`, `\E\\\Q`), `\E`])
	marked := replace(replace(quoted, `/**\E`, `\E(?:/.{0,})?`), "/**/", `\E(?:/.{0,})?/\Q`)
	body := replace(replace(marked, "**", `\E.{0,}\Q`), "*", `\E[^/]{0,}\Q`)
}
