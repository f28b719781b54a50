# METADATA
# title: An operation's parameters
# description: Finds a value by a JSON Pointer into the operation, and compares it.
package throughline.lib.params

import data.throughline.lib.match

# METADATA
# description: The value at a pointer such as `/params/amount`. Undefined if there is none.
value(pointer) := _at(_path(pointer))

# METADATA
# description: Whether all the conditions hold. It is "yes", "no" or, for a value of the wrong type, "maybe".
answer(conditions) := "no" if {
	"no" in _answers(conditions)
} else := "maybe" if {
	"maybe" in _answers(conditions)
} else := "yes"

_answers(conditions) := {_compare(test, wanted, _found(_path(pointer))) |
	some pointer, condition in conditions
	some test, wanted in condition
}

# A tool's arguments are its parameters.
_path(pointer) := array.concat(["params", key], array.slice(path, 1, count(path))) if {
	key := {"mcp.call": "arguments", "tool.call": "input"}[input.operation.action]
	key in object.keys(input.operation.params)
	path := _segments(pointer)
	path[0] == "params"
	path[1] != key
} else := _segments(pointer)

_segments(pointer) := [replace(replace(segment, "~1", "/"), "~0", "~") | some segment in split(trim_prefix(pointer, "/"), "/")]

# No JSON value is a set, so an empty one stands for nothing.
_at(path) := found if {
	found := object.get(input.operation, path, set())
	not is_set(found)
} else := found if {
	some segment in path
	_is_index(segment)
	walk(input.operation, [keys, found])
	count(keys) == count(path)
	[$"{key}" | some key in keys] == path
}

_is_index(segment) if trim(segment, "0123456789") == ""

_found(path) := {"value": _at(path)} if {
	input.operation
} else := "missing" if {
	input.operation
	not _blocked(path)
} else := "unreadable"

# Something on the way to it is not what the pointer takes it for.
_blocked(path) if {
	some length, next in path
	length > 0
	holder := _at(array.slice(path, 0, length))
	not type_name(holder) in {"object", "null"}
	[is_array(holder), trim(next, "0123456789")] != [true, ""]
}

_compare(test, wanted, found) := "maybe" if {
	found == "unreadable"
} else := {true: "yes", false: "no"}[(found != "missing") == wanted] if {
	test == "present"
} else := "no" if {
	# An amount that is left out may mean all of it, so a bound leaves that in doubt.
	found == "missing"
	test in {"equals", "oneOf", "matches"}
} else := _typed(test, wanted, found.value) if {
	type_name(found.value) in _types(test, wanted)
} else := "maybe"

_typed(test, wanted, given) := "yes" if _holds(test, wanted, given)

else := "no"

_types(test, wanted) := {type_name(each) | some each in wanted} if test in {"oneOf", "matches"}

else := {type_name(wanted)}

_holds("equals", wanted, given) if given == wanted

_holds("oneOf", wanted, given) if given in wanted

_holds("matches", wanted, given) if match.any_pattern(wanted, given)

_holds("above", wanted, given) if given > wanted

_holds("atLeast", wanted, given) if given >= wanted

_holds("below", wanted, given) if given < wanted

_holds("atMost", wanted, given) if given <= wanted
