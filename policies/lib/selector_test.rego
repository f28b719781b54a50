package throughline.lib.selector_test

import data.throughline.lib.fixtures_test as fixtures
import data.throughline.lib.selector

answer(given, changes) := "yes" if {
	selector.surely(given, fixtures.call(changes).parts[0], fixtures.session) with input as fixtures.call(changes)
} else := "maybe" if {
	selector.possibly(given, fixtures.call(changes).parts[0], fixtures.session) with input as fixtures.call(changes)
} else := "no"

run_in(directories) := {"parts": [{"action": "shell.exec", "targets": ["a"], "understood": true, "directories": directories}]}

test_a_selector_answers[name] if {
	large := {"where": {"/params/amount": {"above": 10}}}
	production := {"directories": ["infra/prod"]}
	weekend := {"schedule": {"timeZone": "UTC", "from": "Fri 16:00", "until": "Mon 08:00"}}
	some [name, given, changes, expected] in [
		["a large amount", large, {"operation": {"params": {"amount": 11}}}, "yes"],
		["a small one", large, {"operation": {"params": {"amount": 10}}}, "no"],
		["one of the wrong type", large, {"operation": {"params": {"amount": "1"}}}, "maybe"],
		["an exception in doubt", {"except": large}, {"operation": {"params": {"amount": "11"}}}, "maybe"],
		["a directory below", production, run_in(["infra/prod/network"]), "yes"],
		["its neighbour", production, run_in(["infra/production"]), "no"],
		["one of two", production, run_in([".", "infra/prod"]), "maybe"],
		["an unknown one", production, run_in([null]), "maybe"],
		["Sunday", weekend, {"clocks": {"UTC": {"date": "2026-01-04", "day": "Sun", "time": "12:00"}}}, "yes"],
		["no clock", weekend, {}, "maybe"],
		["a mark", {"after": ["a"]}, {"marks": {"a": {}}}, "maybe"],
		["one mark of two", {"after": ["a", "b"]}, {"marks": {"a": {}}}, "no"],
	]
	answer(given, changes) == expected
}
