# METADATA
# title: Effects of the operation rules
# description: What the rules say of this call, for its own session and for every agent above it.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize.effects

import data.throughline.operations

own := operations.rulings

# METADATA
# description: What a parent would be asked or denied. A sub-agent gets no more than its parent would.
inherited contains placed if {
	some ancestor in input.ancestors
	parts := object.get(input, ["ancestorParts", ancestor.id], input.parts)

	# regal ignore:with-outside-test-context
	rulings := operations.rulings with input.session as ancestor with input.parts as parts
	some ruling in rulings
	ruling.effect != "allow"
	placed := object.union(ruling, {"part": _own_position(parts, ruling.part)})
	not placed in own
}

# An ancestor's workspace may split a command otherwise. A part that has no match here is -1, which no grant covers.
_own_position(parts, index) := index if {
	parts[index].action == input.parts[index].action
	parts[index].targets == input.parts[index].targets
} else := -1

rulings := own | inherited

asks contains ruling if {
	some ruling in rulings
	ruling.effect == "ask"
}

# METADATA
# description: Allowing is a positive result. Every part needs a ruling that allows it, and none may say otherwise.
allowed if {
	{ruling.effect | some ruling in rulings} == {"allow"}

	# The parts are an array, which has no keys.
	# regal ignore:use-object-keys
	{ruling.part | some ruling in rulings} == {index | some index, _ in input.parts}
}

reason(ruling, code) := {"code": object.get(ruling, "code", code), "message": ruling.message}
