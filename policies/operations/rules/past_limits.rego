# METADATA
# title: Past a limit that asks
# description: Asks for a call that a counter with `onLimit` set to `ask` stops.
package throughline.operations.rules.past_limits

import data.throughline.authorize.limits

rulings contains {"effect": "ask", "rule": stop.counter, "part": index, "code": stop.code, "message": stop.message} if {
	some stop in limits.stops
	stop.effect == "ask"
	some index in limits.selected[stop.counter]
}
