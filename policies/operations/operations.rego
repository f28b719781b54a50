# METADATA
# title: Operation rules
# description: |
#   Gathers what every package under `rules` says of each part. The strictest ruling decides, and a part of which
#   no rule says anything is asked.
package throughline.operations

import data.throughline.operations.explain
import data.throughline.operations.signs

# METADATA
# description: At least one ruling for each part.
rulings := _given if count(_ruled) == count(input.parts)

else := _given | {_asked(part, index) |
	some index, part in input.parts
	not index in _ruled
}

_asked(part, index) := {"effect": "ask", "rule": sign.rule, "part": index, "message": message} if {
	sign := signs.found[index]
	message := $"{explain.subject(part)} needs approval: {sign.reason}."
} else := {"effect": "ask", "rule": "default", "part": index, "message": explain.why_asked(part)}

# Naming `rulings` in the reference keeps every other rule of those packages from being evaluated.
# regal ignore:mixed-iteration
_given contains ruling if some ruling in data.throughline.operations.rules[_].rulings

_ruled contains ruling.part if {
	some ruling in _given
	input.parts[ruling.part]
}
