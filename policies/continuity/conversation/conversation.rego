# METADATA
# title: Conversation
# description: Is it the same work context? Project and conversation must equal the reference session's.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.continuity.conversation

# METADATA
# description: The finding against a reference session, which may be null.
finding(reference) := {"status": "NOT_APPLICABLE", "reasons": []} if {
	reference == null
} else := {"status": "HOLDS", "reasons": []} if {
	count(differences(reference)) == 0
} else := {"status": "BROKEN", "reasons": differences(reference)}

differences(reference) := set() if {
	reference.project == input.session.project
	reference.conversation == input.session.conversation
} else := {{
	"code": "CONVERSATION_CHANGED",
	"message": concat(" ", [
		$"The conversation was {reference.conversation} in project {reference.project},",
		$"and is now {input.session.conversation} in {input.session.project}.",
		"That blocks an approval only if the policy asks for the same conversation.",
	]),
}}
