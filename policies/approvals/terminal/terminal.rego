# METADATA
# title: An answer in the terminal
# description: Whether the host's word, that the person at its keyboard said yes, may stand for an approval.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.terminal

import data.throughline.approvals.entries
import data.throughline.approvals.kinds
import data.throughline.approvals.terms
import data.throughline.operations.profile

# METADATA
# description: Whether the term `terminal` is on for each of these parts, and nothing asks for more than a bare yes.
answers(indexes) if {
	terms.current.approvers == 1
	count(terms.current.groups) == 0
	terms.current.comment == false
	every entry in entries.possible {
		not entry.terminal == false
	}
	every index in indexes {
		every selected in _entries_for(input.parts[index]) {
			_stated(selected, index) == {true}
		}
	}
}

# In the compiled module, every rule that is read after a `with` in the same body is evaluated afresh. So it stands alone.
_entries_for(part) := chain if {
	# regal ignore:with-outside-test-context
	chain := entries.sure with input.parts as [part]
}

_stated(selected, index) := values if {
	values := {entry.terminal | some entry in selected}
	count(values) > 0
} else := {data.settings.approvals.defaults.terminal} if {
	is_boolean(data.settings.approvals.defaults.terminal)
} else := {true} if {
	profile.balanced
	kinds.found[index]
}
