# METADATA
# title: Finding the approval
# description: Which approval a call is about, when it names one and when it does not.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.lookup

import data.throughline.approvals.state
import data.throughline.continuity.authority
import data.throughline.continuity.conversation
import data.throughline.continuity.principal
import data.throughline.lib.identity

named := approval if {
	some approval in input.approvals
	approval.id == input.approvalId
}

# METADATA
# description: The best approval and its kind. `input.approvals` is newest first, so among equals the newest wins.
found := {"kind": _kinds[rank], "approval": input.approvals[position]} if {
	[rank, position] := min({[_rank(approval), index] | some index, approval in input.approvals})
}

# METADATA
# description: Every way in which this call, by this principal, is not what the approval was asked for.
differences(approval) := (authority.differences(approval) | principal.differences(approval)) | {reason |
	data.settings.approvals.sameConversation
	some reason in conversation.differences(approval.session)
}

usable(approval) if {
	count(state.obstacles(approval)) == 0
	count(differences(approval)) == 0
}

awaited(approval) if {
	state.status(approval) == "PENDING"
	count(differences(approval)) == 0
}

_kinds := ["usable", "rejected", "awaited", "differing grant", "ended", "differing request", "other work"]

_rank(approval) := _rank_in_work(approval) if {
	_same_owner(approval)
	approval.digests.fingerprint == input.digests.fingerprint
	approval.digests.targets == input.digests.targets
} else := 6 if {
	_same_owner(approval)
	approval.action == input.operation.action
	state.status(approval) == "APPROVED"
}

_rank_in_work(approval) := 0 if {
	usable(approval)
} else := 1 if {
	state.rejects(approval)
} else := 2 if {
	awaited(approval)
} else := 3 if {
	state.status(approval) == "APPROVED"
} else := 4 if {
	state.status(approval) != "PENDING"
} else := 5

_same_owner(approval) if identity.owner(approval.session) == identity.owner(input.session)
