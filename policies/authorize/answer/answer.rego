# METADATA
# title: The answer for an operation that needs approval
# description: The table of approvals, for one that the call names and for one that is found.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize.answer

import data.throughline.approvals.kinds
import data.throughline.approvals.lookup
import data.throughline.approvals.remembered
import data.throughline.approvals.standing
import data.throughline.approvals.state
import data.throughline.approvals.terminal
import data.throughline.approvals.terms
import data.throughline.authorize.effects
import data.throughline.continuity.authority
import data.throughline.continuity.principal

# METADATA
# description: The step to take, its reasons, and the approval in question if there is one.
gated := _about(lookup.named, _named(lookup.named)) if {
	lookup.named
} else := _unknown if {
	input.approvalId != null
} else := _about(lookup.found.approval, _found(lookup.found.kind, lookup.found.approval)) if {
	lookup.found.kind in {"usable", "rejected"}
} else := _standing if {
	_standing
} else := _about(lookup.found.approval, _found(lookup.found.kind, lookup.found.approval)) if {
	lookup.found
} else := _request(null, _asks)

_about(approval, answer) := object.union(answer, {"session": approval.session, "authority": authority.finding(approval)})

_named(approval) := _found("usable", approval) if {
	lookup.usable(approval)
} else := _answered(approval) if {
	input.answeredInTerminal
	lookup.awaited(approval)
	_shortcuts.terminal
} else := _found("awaited", approval) if {
	lookup.awaited(approval)
} else := _refuse(approval.id, _obstacles(approval) | lookup.differences(approval))

_answered(approval) := {
	"step": object.union({"kind": "spend", "approval": approval.id}, _shortcuts),
	"reasons": {{
		"code": "ANSWERED_IN_TERMINAL",
		"message": $"The host says that the person at its keyboard agreed to {approval.id}. No approver voted.",
	}},
}

_unknown := _refuse(null, {{
	"code": "APPROVAL_UNKNOWN",
	"message": $"There is no approval {input.approvalId} in this caller's projects. Leave the id out to ask for one.",
}})

_found("usable", approval) := {
	"step": {"kind": "spend", "approval": approval.id},
	"reasons": {{"code": "APPROVAL_GRANTED", "message": $"Approval {approval.id} covers this. Run it once."}} | cover,
} if {
	cover := principal.cover(approval)
}

_found("awaited", approval) := {
	"step": object.union({"kind": "await", "approval": approval.id}, _shortcuts),
	"reasons": state.obstacles(approval),
}

_found("rejected", approval) := _refuse(approval.id, state.obstacles(approval))

_found("differing grant", approval) := _request(approval.id, state.obstacles(approval) | lookup.differences(approval))

_found("differing request", approval) := _request(approval.id, _asks | lookup.differences(approval))

_found("other work", approval) := _request(null, _asks | lookup.differences(approval))

# A rejection that has lapsed, or was of another snapshot, is no longer anyone's refusal of this.
_found("ended", approval) := _request(approval.id, _asks | lookup.differences(approval)) if {
	approval.status == "REJECTED"
} else := _request(approval.id, state.obstacles(approval) | lookup.differences(approval))

_standing := {
	"step": {"kind": "stand", "grants": grants},
	"reasons": reasons,
	"authority": {"status": "HOLDS", "reasons": reasons},
} if {
	grants := remembered.grants | _covering(kinds.asking - remembered.lifted)
	count(grants) > 0
	reasons := {{"code": "STANDING_GRANT", "message": $"Standing grant {id} covers this."} | some id in grants}
} else := {
	"step": {"kind": "allow"},
	"reasons": {{"code": "OPERATION_ALLOWED", "message": "The settings remember this for the project."}},
} if {
	remembered.lifted == kinds.asking
}

_covering(indexes) := set() if {
	count(indexes) == 0
} else := standing.covering(indexes)

_shortcuts["remembers"] := remembered.offered if count(remembered.offered) > 0

_shortcuts["terminal"] if terminal.answers(kinds.asking)

_request(replaces, reasons) := {
	"step": object.union({"kind": "request", "replaces": replaces, "terms": terms.current}, _shortcuts),
	"reasons": reasons,
}

_refuse(id, reasons) := {"step": {"kind": "refuse", "approval": id}, "reasons": reasons}

# Waiting would not help a request that differs, so it is not said to be pending.
_obstacles(approval) := {reason | some reason in state.obstacles(approval); reason.code != "APPROVAL_PENDING"}

_asks contains {
	"code": "APPROVAL_REQUIRED",
	"message": concat(" ", array.concat(
		sort({ruling.message | some ruling in effects.asks}),
		["Repeat this call once a person has approved the request."],
	)),
}

_asks contains effects.reason(ruling, "") if {
	some ruling in effects.asks
	ruling.code
}
