# METADATA
# title: Counters and budgets
# description: |
#   Which counters a call falls under, and how it stands with their limits. A budget is a counter with a `sum`: it
#   bounds the total of the amounts that were allowed, and not the number of calls.
# schemas:
#   - data.settings: schema.settings
package throughline.authorize.limits

import data.throughline.lib.params
import data.throughline.lib.selector

# METADATA
# description: For each counter that the call falls under, the positions of the parts that it selects.
selected[name] contains min([index, count(input.parts) - 1]) if {
	some name, counter in data.settings.counters
	some agent in selector.chain
	some index, part in agent.parts
	selector.possibly(counter, part, agent.session)
}

# METADATA
# description: What the gate must keep of this call, for a counter that does more than count a task's and a principal's calls.
measures[name] := object.union(_amount(counter), _value(counter)) if {
	some name, _ in selected
	counter := data.settings.counters[name]
	count(object.filter(counter, ["sum", "per", "maxPerProject", "onLimit"])) > 0
}

# METADATA
# description: Each limit that the call falls under. `used` leaves this call out, and `amount` is null if it cannot be read.
standing contains {"name": name, "scope": scope, "limit": limit, "used": used, "amount": amount} if {
	some name, totals in input.history
	counter := data.settings.counters[name]
	some scope, setting in {"task": "maxPerTask", "principal": "maxPerPrincipal", "project": "maxPerProject", "value": "maxPerValue"}
	limit := counter[setting]
	used := _used(counter, totals[scope])
	amount := object.get(measures, [name, "amount"], 1)
}

# METADATA
# description: Why each counter stops the call, with the effect that its `onLimit` gives.
# scope: document
stops contains _stop(limit.name, "LIMIT_REACHED", _reached(limit, data.settings.counters[limit.name])) if {
	some limit in standing
	is_number(limit.amount)
	limit.used + limit.amount > limit.limit
}

stops contains _stop(name, "LIMIT_UNREADABLE", message) if {
	some name, measure in measures
	counter := data.settings.counters[name]

	# One with no limit only counts.
	count(object.filter(counter, ["maxPerTask", "maxPerPrincipal", "maxPerProject", "maxPerValue"])) > 0
	some [field, setting, wanted] in [["amount", "sum", "a number of 0 or more"], ["value", "per", "a text or a number"]]
	measure[field] == null
	message := $"The limit {name} needs {wanted} at {counter[setting]}, and this call has none."
}

# METADATA
# description: The limits of measured counters, with what is left of each once the call has this outcome.
budgets(outcome) := {object.union(limit, {"left": max([0, (limit.limit - limit.used) - _taken(limit, outcome)])}) |
	some limit in standing
	measures[limit.name]
}

# METADATA
# description: One of those, as a reason.
reason(budget) := {"code": "LIMIT_LEFT", "message": $"The limit {budget.name} has {budget.left} of {budget.limit} left {span}."} if {
	span := _span(budget.scope, data.settings.counters[budget.name])
}

_taken(limit, outcome) := limit.amount if {
	outcome == "ALLOW"
	is_number(limit.amount)
} else := 0

_amount(counter) := {} if {
	not counter.sum
} else := {"amount": amount} if {
	amount := params.value(counter.sum)
	is_number(amount)
	amount >= 0
} else := {"amount": null}

# 42, "42" and " 42" are one customer.
_value(counter) := {} if {
	not counter.per
} else := {"value": value} if {
	given := params.value(counter.per)
	type_name(given) in {"string", "number"}
	value := lower(trim_space($"{given}"))
	value != ""
} else := {"value": null}

_used(counter, counts) := to_number(object.get(counts, "total", 0)) if counter.sum

_used(counter, counts) := counts.allowed if not counter.sum

_stop(name, code, message) := {
	"counter": name,
	"effect": object.get(data.settings.counters[name], "onLimit", "deny"),
	"code": code,
	"message": message,
}

_reached(limit, counter) := $"This call of {limit.amount} would pass the limit {limit.name} of {limit.limit} {span}." if {
	counter.sum
	span := _span(limit.scope, counter)
} else := $"The limit {limit.name} allows a {limit.scope} {limit.limit} in {counter.windowSeconds} seconds, and is reached. Try later."

_span(scope, counter) := $"for this {object.get({"value": noun}, scope, scope)} in {counter.windowSeconds} seconds" if {
	noun := array.reverse(split(object.get(counter, "per", ""), "/"))[0]
}
