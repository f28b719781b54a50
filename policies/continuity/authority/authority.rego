# METADATA
# title: Authority
# description: Does the approval still cover this? Owner, operation and contract must all be unchanged.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.continuity.authority

import data.throughline.approvals.state

# METADATA
# description: The finding for the approval in question.
finding(approval) := {"status": "HOLDS", "reasons": []} if {
	count(obstacles(approval)) == 0
} else := {"status": "BROKEN", "reasons": obstacles(approval)}

obstacles(approval) := state.obstacles(approval) | differences(approval)

# METADATA
# description: Every way in which this call is not the one that the approval was asked for.
differences(approval) := {{"code": code, "message": message} |
	some code, change in _changes(approval)
	message := $"{change} since approval {approval.id} was asked for. Go back to that, or have this approved."
}

_changes(approval) := object.union_n([
	_shown(_owner_codes, approval.session, input.session),
	_shown(_contract_codes, approval.session.contract, input.session.contract),
	{code: phrase |
		some [code, field, phrase] in _operation_codes
		approval.digests[field] != input.digests[field]
	},
	{"TOOLS_CHANGED": "TOOLS_CHANGED" | approval.session.contract.tools != input.session.contract.tools},
	{"GOAL_CHANGED": "GOAL_CHANGED" | approval.session.contract.goalDigest != input.session.contract.goalDigest},
	{"PARENT_MISMATCH": "PARENT_MISMATCH" | approval.session.delegation != input.session.delegation},
])

_shown(codes, before, now) := {code: $"The {field} has changed from {_word(before[field])} to {_word(now[field])}" |
	some field, code in codes
	before[field] != now[field]
}

_word(null) := "none"

_word(value) := value if is_string(value)

_owner_codes := {
	"project": "PROJECT_MISMATCH",
	"agent": "AGENT_MISMATCH",
	"role": "ROLE_MISMATCH",
	"task": "TASK_MISMATCH",
	"thread": "THREAD_MISMATCH",
}

_contract_codes := {"workspace": "WORKSPACE_CHANGED", "host": "HOST_CHANGED"}

_operation_codes := [
	["FINGERPRINT_CHANGED", "fingerprint", "The action or its params have changed"],
	["TARGET_CHANGED", "targets", "The targets have changed"],
	["SNAPSHOT_CHANGED", "snapshot", "The snapshot has changed"],
]
