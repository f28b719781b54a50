package throughline.approvals.lookup_test

import data.throughline.approvals.lookup
import data.throughline.lib.fixtures_test as fixtures

# Each kind is found before all that follow it, though they are newer.
test_order[kind] if {
	some position, [kind, _] in _kinds
	rest := array.slice(_kinds, position, count(_kinds))
	approvals := array.reverse([fixtures.approval(changes) | some [_, changes] in rest])
	lookup.found.kind == kind with input as fixtures.call({"approvals": approvals})
}

test_among_equals_the_newest_wins if {
	approvals := [fixtures.approval({"id": "B", "status": "REVOKED"}), fixtures.approval({"status": "CONSUMED"})]
	lookup.found.approval.id == "B" with input as fixtures.call({"approvals": approvals})
}

test_not_found[name] if {
	some name, changes in {
		"another owner's": {"session": {"thread": "other"}},
		"another action's": {"action": "deploy", "digests": {"fingerprint": "other"}},
		"other work that is spent": {"status": "CONSUMED", "digests": {"targets": "other"}},
	}
	not lookup.found with input as fixtures.call({"approvals": [fixtures.approval(changes)]})
}

test_a_conversation_counts_only_if_the_settings_say_so if {
	call := fixtures.call({"session": {"conversation": "other"}})
	lookup.usable(fixtures.approval({})) with input as call
	not lookup.usable(fixtures.approval({})) with input as call with data.settings.approvals.sameConversation as true
}

_kinds := [
	["usable", {}],
	["rejected", {"status": "REJECTED"}],
	["awaited", {"status": "PENDING"}],
	["differing grant", {"digests": {"snapshot": "other"}}],
	["ended", {"status": "CONSUMED"}],
	["differing request", {"status": "PENDING", "digests": {"snapshot": "other"}}],
	["other work", {"digests": {"targets": "other"}}],
]
