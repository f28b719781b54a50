# METADATA
# title: Globs
# description: |
#   Stands in for `glob.match` in a team's Rego. opa and the compiled module each have their own, and the two disagree:
#   in the module `**` stops at a line break, and in opa `?` matches an empty text and some alternatives never match.
package throughline.lib.glob

# METADATA
# description: Takes what `glob.match` takes. Undefined for a malformed pattern.
match(pattern, delimiters, text) := regex.match(concat("", array.flatten(["(?s)^(?:", pieces, ")$"])), text) if {
	tokens := [found[0] | some found in regex.find_all_string_submatch_n(`(?s)\\.|\*\*|\[(?:\\.|[^\]])*\]|.`, pattern, -1)]
	one := _any_but(delimiters)
	pieces := [_piece(token, one, _depth(tokens, index)) | some index, token in tokens]
	count(pieces) == count(tokens)
}

_any_but(null) := "."

_any_but([]) := `[^.]`

_any_but(delimiters) := $"[^{_quoted(delimiters)}]" if delimiters[0]

_depth(tokens, index) := sum([{"{": 1, "}": -1}[token] | some token in array.slice(tokens, 0, index)])

_piece(token, one, depth) := piece if {
	piece := {"**": ".*", "*": $"{one}*", "?": one, "{": "(?:"}[token]
} else := {",": "|", "}": ")"}[token] if {
	depth > 0
} else := _class(substring(token, 1, count(token) - 2)) if {
	startswith(token, "[")
} else := _quoted([substring(token, count(token) - 1, 1)]) if {
	not startswith(token, "[")
}

_class(body) := $"[^{members}]" if {
	startswith(body, "!")
	members := _members(trim_prefix(body, "!"))
}

_class(body) := $"[{members}]" if {
	not startswith(body, "!")
	members := _members(body)
}

# One range, or a list of characters.
_members(body) := concat("-", [_quoted([low]), _quoted([high])]) if {
	[low, dash, high] := split(body, "")
	dash == "-"
} else := _quoted([found[1] | some found in regex.find_all_string_submatch_n(`(?s)\\?(.)`, body, -1)]) if {
	body != ""
	substring(body, 1, 1) != "-"
}

_quoted(characters) := concat("", [_escaped(character) | some character in characters])

_escaped(character) := concat("", [`\`, character]) if contains(`\.+*?()|[]{}^$-`, character)

else := character
