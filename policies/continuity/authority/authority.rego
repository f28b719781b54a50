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
	{code: phrase |
		some [code, path, phrase] in _session_codes
		object.get(approval.session, path, null) != object.get(input.session, path, null)
	},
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

_session_codes := [
	["TOOLS_CHANGED", ["contract", "tools"], "The tools have changed"],
	["GOAL_CHANGED", ["contract", "goalDigest"], "The goal has changed"],
	["PARENT_MISMATCH", ["delegation"], "The parent agents have changed"],
]
