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
inherited contains ruling if {
	some ancestor in input.ancestors

	# regal ignore:with-outside-test-context
	rulings := operations.rulings with input.session as ancestor
	some ruling in rulings
	ruling.effect != "allow"
	not ruling in own
}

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
