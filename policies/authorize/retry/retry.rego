# METADATA
# title: Retry
# description: A prompt repeat of a call that spent an approval gets the same receipt, in case the answer was lost.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.authorize.retry

import data.throughline.approvals.state

_window_ms := 60000

# METADATA
# description: Undefined unless the idempotency key pins an answer to this operation.
answer := {
	"step": {"kind": "replay", "approval": _approval.id},
	"reasons": {{"code": "APPROVAL_GRANTED", "message": "This repeats the answer to the same idempotency key."}},
	"session": _approval.session,
	"authority": {"status": "HOLDS", "reasons": []},
} if {
	input.now - input.retry.at <= _window_ms
	input.retry.reworked == false
	input.retry.invoked == false
	_approval.status != "REVOKED"
} else := {
	"step": {"kind": "refuse", "approval": _approval.id},
	"reasons": _spent,
	"session": _approval.session,
	"authority": {"status": "BROKEN", "reasons": _spent},
}

_approval := approval if {
	input.retry.operation == input.digests.operation
	some approval in input.approvals
	approval.id == input.retry.approval
}

_spent contains state.obstacle(_approval, "CONSUMED")
