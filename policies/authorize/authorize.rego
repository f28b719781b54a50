# METADATA
# title: The outcome
# description: Puts the session, the operation rules, a retry and the approval in order, and reports the four continuities.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize

import data.throughline.authorize.answer
import data.throughline.authorize.barriers
import data.throughline.authorize.effects
import data.throughline.authorize.limits
import data.throughline.authorize.observe
import data.throughline.authorize.retry
import data.throughline.continuity.attribution
import data.throughline.continuity.conversation
import data.throughline.continuity.principal
import data.throughline.lib.selector

verdict := _verdict if {
	count(_counters) == 0
	count(selector.marking) == 0
} else := object.union(_verdict, _extras)

_verdict := {
	"outcome": _outcomes[_answer.step.kind],
	"step": _answer.step,
	"reasons": _answer.reasons,
	"continuity": {
		"conversation": conversation.finding(_reference),
		"authority": object.get(_answer, "authority", {"status": "NOT_APPLICABLE", "reasons": []}),
		"principal": principal.finding(_reference),
		"attribution": attribution.finding,
	},
	"reference": _reference_id,
	"rulings": _rulings,
	"counters": _counters,
}

_outcomes := {
	"allow": "ALLOW",
	"spend": "ALLOW",
	"replay": "ALLOW",
	"stand": "ALLOW",
	"observe": "ALLOW",
	"await": "REQUIRE_APPROVAL",
	"request": "REQUIRE_APPROVAL",
	"refuse": "DENY",
}

_attributed if attribution.finding.status == "HOLDS"

_answer := observed if {
	_attributed
	observed := observe.instead(_enforced)
} else := _enforced

_enforced := {"step": {"kind": "refuse", "approval": null}, "reasons": attribution.finding.reasons} if {
	not _attributed
} else := {"step": {"kind": "refuse", "approval": null}, "reasons": barriers.reasons} if {
	count(barriers.reasons) > 0
} else := retry.answer if {
	retry.answer
} else := {
	"step": {"kind": "allow"},
	"reasons": [{"code": "OPERATION_ALLOWED", "message": "The policy allows this without an approval."}],
} if {
	effects.allowed
} else := answer.gated if {
	count(effects.asks) > 0
}

# The session that asked for the approval in question, or else the one that this session resumes.
_reference := object.get(_answer, "session", input.resumed)

default _reference_id := null

_reference_id := _reference.id

default _rulings := []

_rulings := effects.rulings if _attributed

default _counters := {}

_counters := barriers.counters if _attributed

# These are left out where they would be empty, since every decision is kept.
_extras["marks"] := sort(object.keys(selector.marking)) if {
	count(selector.marking) > 0
	_attributed
}

_extras["measures"] := limits.measures if {
	count(limits.measures) > 0
	_attributed
}

_extras["budgets"] := _budgets

_extras["reasons"] := array.concat([reason | some reason in _answer.reasons], sort({limits.reason(budget) |
	some budget in _budgets
})) if {
	_budgets
}

_budgets := found if {
	count(limits.measures) > 0
	_attributed
	_answer.step.kind != "replay"
	found := limits.budgets(_verdict.outcome)
	count(found) > 0
}
