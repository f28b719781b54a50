# METADATA
# title: Attribution
# description: Whose evidence is it? The call must name a registered session of its own.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.continuity.attribution

import data.throughline.lib.identity

default finding := {"status": "BROKEN", "reasons": []}

finding := {"status": "BROKEN", "reasons": reasons} if {
	count(reasons) > 0
} else := {"status": "HOLDS", "reasons": []} if {
	input.session.id == input.sessionId
}

reasons contains {
	"code": "SESSION_REQUIRED",
	"message": "The call names no session. Open one with openSession and send its id.",
} if {
	input.sessionId == ""
}

reasons contains {
	"code": "SESSION_UNKNOWN",
	"message": $"There is no session {input.sessionId} in this caller's projects. Open one with openSession.",
} if {
	input.sessionId != ""
	input.session == null
}

reasons contains {"code": "SESSION_PRINCIPAL_MISMATCH", "message": message} if {
	opener := input.session.principal
	not identity.same_principal(input.principal, opener)
	message := concat(" ", [
		$"The session belongs to {identity.describe(opener)}, but the call comes from {identity.describe(input.principal)}.",
		"Open a new session that resumes it.",
	])
}

reasons contains {"code": "SESSION_CLOSED", "message": "The session is closed. Open a new one that resumes it."} if {
	input.session.closed
}
