# METADATA
# title: Observe mode
# description: |
#   Lets a call that `observe` in the settings selects go through, and says what would have stopped it. Only the
#   policy's own judgement is set aside: what a person has decided, and what protects the gate, still holds.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize.observe

import data.throughline.approvals.state
import data.throughline.authorize.barriers
import data.throughline.authorize.effects
import data.throughline.lib.match
import data.throughline.lib.selector

# METADATA
# description: The answer to give in place of this one. Undefined unless the call is only observed.
instead(answer) := object.union(object.remove(answer, ["step"]), {
	"step": {"kind": "observe", "outcome": outcome},
	"reasons": {_observed} | _would(outcome),
}) if {
	count(_entries) > 0

	# A call that names an approval, or repeats one that spent it, asks to be held to that approval.
	not is_string(input.approvalId)
	not input.retry.approval
	not _protects
	outcome := _waived(answer.step.kind)
	every part in _stopped {
		_selected(part)
	}
}

_entries := [entry |
	some entry in data.settings.observe
	match.any_pattern(object.get(entry, "callers", ["**"]), input.principal.caller)
]

_waived(kind) := "REQUIRE_APPROVAL" if kind in {"request", "await"}

# Any other barrier holds, such as a freeze or one that a team has added.
_waived("refuse") := "DENY" if {
	count(barriers.reasons) > 0
	not _rejected
	every reason in _other_barriers {
		reason.code in {"PARENT_DENIED", "ACCOUNT_REQUIRED", "ASSURANCE_TOO_LOW", "LIMIT_REACHED", "LIMIT_UNREADABLE"}
	}
}

_other_barriers := barriers.reasons - _denials

_denials contains effects.reason(ruling, "OPERATION_DENIED") if {
	some ruling in effects.own
	ruling.effect == "deny"
}

_rejected if {
	some approval in input.approvals
	state.rejects(approval)
}

_protects if {
	some ruling in effects.rulings
	ruling.effect != "allow"
	_is_protection(ruling.rule)
}

_is_protection(rule) if startswith(rule, "own-")

# The one takes the gate with it, and the other may hide any part.
_is_protection(rule) if rule in {"catastrophic", "too-large"}

_stopping contains ruling.part if {
	some ruling in effects.rulings
	ruling.effect != "allow"
}

# Where the stop cannot be laid to particular parts, it is the whole call's.
_stopped := [input.parts[index] | some index in _stopping] if {
	count(_stopping) > 0
	count(_other_barriers) == 0
	every index in _stopping {
		input.parts[index]
	}
} else := input.parts if {
	count(input.parts) > 0
}

# A sub-agent is observed only where every agent above it is.
_selected(part) if {
	every session in array.concat([input.session], input.ancestors) {
		some entry in _entries
		selector.surely(entry, part, session)
	}
}

_observed := {"code": "OBSERVED", "message": "The policy only observes this call, so it may run. Nobody has approved it."}

_would("REQUIRE_APPROVAL") := {{"code": "WOULD_ASK", "message": ruling.message} | some ruling in effects.asks}

_would("DENY") := {{"code": "WOULD_DENY", "message": reason.message} | some reason in barriers.reasons}
