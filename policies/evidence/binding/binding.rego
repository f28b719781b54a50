# METADATA
# title: Evidence binding
# description: Whose evidence an invocation is. A false claim is classified, not thrown away.
# schemas:
#   - input: schema.binding
#   - data.settings: schema.settings
package throughline.evidence.binding

import data.throughline.lib.identity

verdict := {"binding": _binding, "reasons": _faults | _receipt_notes, "linksReceipt": _links_receipt}

default _binding := "INVALID_CLAIM"

_binding := "VERIFIED" if {
	input.session.id == input.claim.sessionId
	count(_faults) == 0
}

_binding := "NOT_APPLICABLE" if {
	not _names_session
	_explains
}

_names_session if input.claim.sessionId > ""

_explains if {
	is_string(input.claim.sessionlessReason)
	trim_space(input.claim.sessionlessReason) != ""
}

_faults contains {
	"code": "SESSION_REQUIRED",
	"message": "The record names no session. Send sessionId, or for a system action a sessionlessReason.",
} if {
	not _names_session
	not _explains
}

_faults contains {
	"code": "SESSION_UNKNOWN",
	"message": $"There is no session {input.claim.sessionId} in this caller's projects. Send the id that openSession gave.",
} if {
	_names_session
	input.session == null
}

_faults contains {
	"code": $"{upper(field)}_MISMATCH",
	"message": $"The session's {field} is {actual}, not {claimed}. Name the session that ran it.",
} if {
	some field in ["project", "agent", "task", "thread"]
	actual := input.session[field]
	claimed := input.claim[field]
	actual != claimed
}

_faults contains {"code": "SESSION_PRINCIPAL_MISMATCH", "message": message} if {
	opener := input.session.principal
	not identity.same_principal(input.principal, opener)
	message := concat(" ", [
		$"The session belongs to {identity.describe(opener)}, but the record comes from {identity.describe(input.principal)}.",
		"Name the session that ran it.",
	])
}

default _links_receipt := false

_links_receipt if {
	_binding == "VERIFIED"
	identity.owner(input.receipt) == identity.owner(input.session)
	identity.same_principal(input.principal, input.receipt.principal)
}

_receipt_notes contains {
	"code": "RECEIPT_UNKNOWN",
	"message": $"There is no receipt {input.claim.receiptId} in this caller's projects. Send the id from the ALLOW.",
} if {
	input.claim.receiptId != null
	input.receipt == null
}

_receipt_notes contains {
	"code": "RECEIPT_MISMATCH",
	"message": "The receipt was issued to another owner or principal, so it is not linked. Send this run's own receipt.",
} if {
	_binding == "VERIFIED"
	input.receipt != null
	not _links_receipt
}
