# METADATA
# title: Barriers
# description: What denies a call whatever has been approved.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize.barriers

import data.throughline.approvals.state
import data.throughline.authorize.effects
import data.throughline.authorize.limits
import data.throughline.lib.identity
import data.throughline.lib.selector

reasons contains effects.reason(ruling, "OPERATION_DENIED") if {
	some ruling in effects.own
	ruling.effect == "deny"
}

reasons contains {"code": "PARENT_DENIED", "message": $"A parent agent is denied this, so its sub-agents are too. {text}"} if {
	some ruling in effects.inherited
	ruling.effect == "deny"
	text := ruling.message
}

reasons contains {"code": "PARENT_DENIED", "message": $"This was refused to a parent agent. {rejection.message}"} if {
	some ancestor in input.ancestors
	some approval in input.approvals
	identity.owner(approval.session) == identity.owner(ancestor)
	state.rejects(approval)
	rejection := state.obstacle(approval, "REJECTED")
}

# Starting another sub-agent of the same kind is no way around a rejection.
reasons contains rejection if {
	count(input.ancestors) > 0
	some approval in input.approvals
	approval.session.thread != input.session.thread
	_kind(approval.session) == _kind(input.session)
	state.rejects(approval)
	rejection := state.obstacle(approval, "REJECTED")
}

reasons contains {"code": "FROZEN", "message": $"Freeze {freeze.id} stops this call. Wait until an admin lifts it."} if {
	some freeze in input.freezes
	some session in array.concat([input.session], input.ancestors)
	freeze.project in {null, session.project}
	freeze.agent in {null, session.agent}
	freeze.caller in {null, session.principal.caller}
	_freezes_account(freeze, session.principal.account)
}

reasons contains {
	"code": "ACCOUNT_REQUIRED",
	"message": $"The policy ({name}) requires a provider account for this. Open a session that names one.",
} if {
	input.principal.account == null
	some name, _ in _requirements
}

reasons contains {
	"code": "ASSURANCE_TOO_LOW",
	"message": $"The policy ({name}) requires a VERIFIED account for this. Send a token from a trusted issuer.",
} if {
	input.principal.account.assurance != "VERIFIED"
	some name, requirement in _requirements
	requirement.assurance == "VERIFIED"
}

# A retry repeats an answer that has been counted already.
reasons contains {"code": stop.code, "message": stop.message} if {
	input.retry == null
	some stop in limits.stops
	stop.effect == "deny"
}

# METADATA
# description: The window of each counter that this call falls under. The gate answers with `input.history`.
counters[name] := data.settings.counters[name].windowSeconds if some name, _ in limits.selected

_requirements[name] := requirement if {
	some name, requirement in data.settings.accounts.required
	_selected(requirement)
}

_selected(entry) if {
	some agent in selector.chain
	some part in agent.parts
	selector.possibly(entry, part, agent.session)
}

_kind(session) := [session.project, session.agent, session.role, session.task, session.delegation, session.contract.workspace]

_freezes_account(freeze, _) if freeze.account == null

_freezes_account(freeze, account) if freeze.account == {"provider": account.provider, "id": account.id}
