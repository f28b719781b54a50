# METADATA
# title: What cannot be understood
# description: |
#   Asks for a part whose effect cannot be told from its text. An operation that is past a limit is denied, because
#   padding must not turn something that is denied into something that a person can approve.
package throughline.operations.rules.unclear

import data.throughline.operations.explain
import data.throughline.operations.profile

rulings contains _ruling(part, index) if {
	some index, part in input.parts
	part.understood == false
	not profile.tolerates(part)
}

_ruling(part, index) := {"effect": "deny", "rule": "too-large", "part": index, "message": message} if {
	part.overflow
	message := $"The operation cannot be judged: {part.doubt}. Split it into smaller steps."
} else := {"effect": "ask", "rule": "not-understood", "part": index, "message": message} if {
	doubt := object.get(part, "doubt", "it is not understood")
	message := $"{_subject(part)} needs approval: {doubt}. Write it out plainly, or wait for a person."
}

_subject(part) := "The command" if part.action == "shell.exec"

else := explain.subject(part)
