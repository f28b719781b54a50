# METADATA
# title: People
# description: Who counts as one person, and whether a request is for the agent's own person to answer.
# schemas:
#   - data.settings: schema.settings
package throughline.approvals.people

import data.throughline.approvals.entries
import data.throughline.authorize.effects
import data.throughline.lib.selector

# METADATA
# description: What a voter or a principal counts as. Someone with no person counts as their caller.
name(somebody) := object.get(somebody, "person", somebody.caller)

# METADATA
# description: |
#   Whether the agent has a person, and every part that asks is left to them. A part that needs no approval has no
#   say, so `cd app && git push` goes where the push does.
left_to_own_person if {
	input.session.principal.person
	count(_asking) > 0
	every index in _asking {
		every agent in entries.chain {
			_is_left(index, agent)
		}
	}
}

_asking := object.get(input, "asking", numbers.range(0, count(input.parts) - 1)) if {
	input.vote
} else := {ruling.part | some ruling in effects.asks}

# An entry that could apply, and that says in another way who approves, wins.
_is_left(index, agent) if {
	part := input.parts[index]
	written := {entry | some entry in entries.written_for(agent); object.get(entry, "part", index) == index}
	sure := written | {entry | some entry in data.settings.approvals.terms; selector.surely(entry, part, agent)}
	true in {entry.ownPerson | some entry in (sure | {data.settings.approvals.defaults})}

	possible := written | {entry | some entry in data.settings.approvals.terms; selector.possibly(entry, part, agent)}
	count({entry | some entry in possible; _names_others(entry)}) == 0
}

_names_others(entry) if {
	count(object.keys(entry) & {"ownPerson", "groups", "approvers", "selfApproval"}) > 0
	not entry.ownPerson
}
