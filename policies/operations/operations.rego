# METADATA
# title: Operation rules
# description: Gathers what every package under `rules` says of each part. The strictest ruling decides.
package throughline.operations

_given contains ruling if some ruling in data.throughline.operations.rules[_].rulings

# METADATA
# description: At least one ruling for each part.
rulings contains ruling if some ruling in _given

rulings contains ruling if {
	some index, part in input.parts
	not index in {given.part | some given in _given}
	ruling := {"effect": "ask", "rule": "unknown", "part": index, "message": $"No rule allows {part.action}."}
}
