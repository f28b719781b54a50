# METADATA
# title: What is remembered
# description: |
#   The kinds that a person said "always" to, as grants or in the settings. They lift the ask of a part that is merely
#   unknown, and each use is held to the terms as they are now.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.remembered

import data.throughline.approvals.entries
import data.throughline.approvals.kinds
import data.throughline.approvals.terminal
import data.throughline.approvals.terms

# METADATA
# description: The parts that ask, and all of whose kinds are remembered.
lifted contains index if {
	some index, wanted in kinds.found
	every kind in wanted {
		not kind in _missing
	}
}

# METADATA
# description: The ids of the grants that lift those parts.
grants contains min(_grants_for(kind)) if {
	some index in lifted
	some kind in kinds.found[index]
	not _in_settings(kind)
}

# METADATA
# description: What "always" would remember of this call. Empty unless all that asks is merely unknown, and the terms agree.
# scope: document
default offered := []

offered := sort(_missing) if {
	object.keys(kinds.found) == kinds.asking
	count(_missing) <= 16
	_permitted
}

_permitted if {
	terms.current.approvers == 1
	terms.current.standingSeconds > 0
	every selected in entries.sure {
		not false in _stated(selected)
	}
	every entry in entries.possible {
		not entry.always == false
	}
}

_stated(selected) := values if {
	values := {entry.always | some entry in selected}
	count(values) > 0
} else := {object.get(data.settings.approvals.defaults, "always", true)}

_missing contains kind if {
	some wanted in kinds.found
	some kind in wanted
	not _in_settings(kind)
	count(_grants_for(kind)) == 0
}

_in_settings(kind) if {
	listed := data.settings.approvals.remembered[input.session.project]
	_permitted
	some action, patterns in listed
	some pattern in patterns
	kinds.covers(action, pattern, kind)
}

_grants_for(kind) := {grant.id |
	some grant in _in_force
	kinds.covers(grant.action, grant.pattern, kind)
}

_in_force contains grant if {
	input.remembered
	_permitted
	some grant in input.remembered
	_binds(grant)
}

_binds(grant) if {
	not grant.terminal
	count(terms.objections(grant.grantor, input.principal)) == 0
}

# A host's word counts for that host's own key, and only while the terms would take it again.
_binds(grant) if {
	grant.terminal
	grant.grantor.caller == input.principal.caller
	terminal.answers(object.keys(kinds.found))
}
