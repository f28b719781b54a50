# METADATA
# title: Standing grants
# description: Leave given in advance for one action on matching targets. Every part that asks must be covered.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.approvals.standing

import data.throughline.approvals.terms
import data.throughline.lib.identity
import data.throughline.lib.match

# METADATA
# description: The ids of grants that together cover these parts. Undefined unless all are covered.
covering(indexes) := {min(_grants_for(input.parts[index])) | some index in indexes} if {
	count(_in_force) > 0
	count(indexes) > 0
	every index in indexes {
		count(_grants_for(input.parts[index])) > 0
	}
}

_in_force contains grant if {
	terms.current.approvers == 1

	some grant in input.standingGrants
	grant.expiresAt > input.now
	_scope(grant.session) == _scope(input.session)
	identity.same_principal(input.principal, grant.session.principal)

	input.now - grant.grantedAt < terms.current.standingSeconds * 1000
	count(terms.objections(grant.grantor, input.principal)) == 0
}

_scope(session) := [session.project, session.agent, session.role, session.task, session.delegation, session.contract.workspace]

_grants_for(part) := {grant.id |
	part.understood
	some grant in _in_force
	grant.action == part.action
	_fits(grant.targets, part.targets)
}

# A part with no target could act on anything.
_fits(patterns, []) if "**" in patterns

_fits(patterns, targets) if {
	count(targets) > 0
	every target in targets {
		not _climbs(target)
		match.any_pattern(patterns, target)
	}
}

# In a URL or a ref, `..` may lead out of what the pattern seems to allow. A URL parser drops tabs and line breaks.
_climbs(target) if {
	joined := strings.replace_n({"\t": "", "\n": "", "\r": ""}, lower(target))
	some segment in split(strings.replace_n(_spellings, joined), "/")
	trim_space(segment) == ".."
}

_spellings := {"%2e": ".", "%2f": "/", "%5c": "/", `\`: "/", "?": "/", "#": "/", ";": "/"}
