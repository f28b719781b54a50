# METADATA
# title: The state of an approval
# description: Whether an approval can be spent at all, whoever asks and for whatever.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.state

import data.throughline.approvals.terms

# METADATA
# description: The status now. Expiry is read from the time, so it needs no timer to be true.
status(approval) := "EXPIRED" if {
	approval.status in {"PENDING", "APPROVED"}
	approval.expiresAt <= input.now
} else := approval.status

# METADATA
# description: Whether a rejection still stands. Its expiry or a rework ends it.
rejects(approval) if {
	approval.status == "REJECTED"
	approval.expiresAt > input.now
	approval.digests.operation == input.digests.operation
}

# METADATA
# description: What stops it from being spent. Empty for a grant on terms that the policy still accepts.
# scope: document
obstacles(approval) := _terms_changed(approval, terms.shortfalls(approval)) if status(approval) == "APPROVED"

obstacles(approval) := {obstacle(approval, status(approval))} if status(approval) != "APPROVED"

_terms_changed(_, shortfalls) := set() if count(shortfalls) == 0

_terms_changed(approval, shortfalls) := {{
	"code": "APPROVAL_TERMS_CHANGED",
	"message": $`The terms have changed since {approval.id} was granted: {concat("; ", shortfalls)}. Have it approved anew.`,
}} if {
	count(shortfalls) > 0
}

obstacle(approval, "PENDING") := {
	"code": "APPROVAL_PENDING",
	"message": $"Request {approval.id} is waiting for a person. Repeat this call once it is approved.",
}

obstacle(approval, "REJECTED") := {
	"code": "APPROVAL_REJECTED",
	"message": $"A person rejected {approval.id}{_quoted(approval.comment)}. {_after_rejection(approval)}",
}

obstacle(approval, "CONSUMED") := {
	"code": "APPROVAL_ALREADY_CONSUMED",
	"message": $"Approval {approval.id} is spent, and {_run(approval.result)}. Running it again takes a new approval.",
}

obstacle(approval, "EXPIRED") := {
	"code": "APPROVAL_EXPIRED",
	"message": $"Approval {approval.id} ran out of time. Nobody refused it, and a new request can be approved.",
}

obstacle(approval, "REVOKED") := {
	"code": "APPROVAL_REVOKED",
	"message": $"Approval {approval.id} was withdrawn. Running this takes a new approval.",
}

obstacle(approval, "STALE") := {
	"code": "APPROVAL_STALE",
	"message": $"Approval {approval.id} is void: its task was reworked, or another took its place. This takes a new one.",
}

_after_rejection(approval) := "Do not retry it or work around it." if {
	rejects(approval)
} else := "That has lapsed, or was of another operation, so this may be asked for again."

_quoted(null) := ""

_quoted(comment) := $`, saying "{comment}"` if is_string(comment)

_run(null) := "no result was recorded, so the operation may have run"

_run(result) := $"that run's result was {result}" if is_string(result)
