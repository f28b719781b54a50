package throughline.operations.rules.past_limits_test

import data.throughline.lib.fixtures_test as fixtures
import data.throughline.operations.rules.past_limits

test_a_call[name] if {
	some [name, amount, on_limit, expected] in [
		["up to the limit", 2, "ask", set()],
		["past it", 3, "ask", {"LIMIT_REACHED"}],
		["with a negative amount", -1, "ask", {"LIMIT_UNREADABLE"}],
		["past a limit that denies", 3, "deny", set()],
	]
	call := fixtures.call({"operation": {"params": {"amount": amount}}, "history": {"spent": {"task": {"total": "8"}}}})
	budget := {"sum": "/params/amount", "windowSeconds": 60, "maxPerTask": 10, "onLimit": on_limit}
	found := past_limits.rulings with input as call with data.settings.counters as {"spent": budget}

	fixtures.codes(found) == expected
}
