# METADATA
# title: The entries that set a call's terms
# description: Gathers them from `approvals.terms` in the settings, and from `approval_terms` in the packages of rules.
# schemas:
#   - data.settings: schema.settings
package throughline.approvals.entries

import data.throughline.authorize.limits
import data.throughline.lib.selector

# METADATA
# description: For each part, as each agent of the chain, the entries that surely select it.
sure contains array.concat(selected, written) if {
	some agent in chain
	all_written := written_for(agent)
	some index, part in input.parts
	selected := [entry |
		some entry in data.settings.approvals.terms
		selector.surely(entry, part, agent)
	]
	written := [entry |
		some entry in all_written
		object.get(entry, "part", index) == index
	]
}

# METADATA
# description: The entries that may select some part. They can make a term stricter, and never easier.
# scope: document
possible contains entry if {
	_about_a_call
	some entry in data.settings.approvals.terms
	some agent in selector.chain
	some part in agent.parts
	selector.possibly(entry, part, agent.session)
}

# What asks because of a limit or a mark is for a person to see, whatever they allowed in advance.
possible contains {"standingSeconds": 0} if {
	_about_a_call
	count(limits.stops) > 0
}

possible contains {"standingSeconds": 0} if {
	_about_a_call
	some rule in data.settings.operations.rules
	rule.after
	some agent in selector.chain
	some part in agent.parts
	selector.may_reach(rule, part, agent.session)
}

# A standing grant is for calls yet to come, and each of those is held to its own terms.
_about_a_call if not is_number(object.get(input, "standingSeconds", null))

chain := array.concat([input.session], [object.union(input.session, above) | some above in input.session.delegation])

written_for(agent) := _written if {
	agent == input.session
} else := written if {
	# regal ignore:with-outside-test-context
	written := _written with input.session as agent
}

# regal ignore:mixed-iteration
_written contains entry if some entry in data.throughline.operations.rules[_].approval_terms
