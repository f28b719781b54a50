# METADATA
# title: Principal
# description: Who executes now? Caller and account must equal the reference session's, no less well proved.
# schemas:
#   - input: schema.authorize
#   - data.settings: schema.settings
package throughline.continuity.principal

import data.throughline.lib.identity
import data.throughline.lib.match

# METADATA
# description: The finding against a reference session, which may be null. It states the fact, whatever covers it.
finding(reference) := {"status": "NOT_APPLICABLE", "reasons": []} if {
	reference == null
} else := {"status": "HOLDS", "reasons": _unproven} if {
	identity.same_principal(input.principal, reference.principal)
} else := {"status": "BROKEN", "reasons": {_changed(reference)}}

# METADATA
# description: Why an approval does not pass to this principal. Empty when it does.
differences(approval) := set() if {
	identity.same_principal(input.principal, approval.session.principal)
} else := set() if {
	count(cover(approval)) > 0
} else := {_changed(approval.session)}

# METADATA
# description: Why an approval covers this account though another asked for it. Only the account may differ.
cover(approval) := {{"code": "ACCOUNT_COVERED", "message": message} |
	asker := approval.session.principal
	not identity.same_principal(input.principal, asker)
	input.principal.caller == asker.caller
	_as_well_proved(asker)
	some ground in (_named_in(approval) | _pooled_with(asker.account))
	message := $"{identity.describe(asker)} asked, and {identity.describe(input.principal)} executes: {ground}."
}

_as_well_proved(asker) if asker.account == null

_as_well_proved(asker) if identity.as_well_proved(input.principal.account, asker.account)

_named_in(approval) := {"the approver named this account" |
	some named in approval.accounts
	named.provider == input.principal.account.provider
	named.id == input.principal.account.id
	named.organization in {null, input.principal.account.organization}
}

_pooled_with(other) := {$"both are in the pool {name}" |
	some name, pool in data.settings.accounts.pools
	match.any_pattern(object.get(pool, "projects", ["**"]), input.session.project)
	_in_pool(pool, other)
	_in_pool(pool, input.principal.account)
}

_in_pool(pool, account) if {
	account.provider == pool.provider
	account.id in pool.ids
	account.organization == object.get(pool, "organization", account.organization)
}

_changed(reference) := {"code": "PRINCIPAL_CHANGED", "message": concat(" ", [
	$"The principal was {identity.describe(reference.principal)}, and is now {identity.describe(input.principal)}.",
	"An approval does not pass between them: switch back, or have it approved for this one.",
])}

_unproven contains {
	"code": "ACCOUNT_UNPROVEN",
	"message": "The caller is the same, but no account was named. Send one so that a change of account is noticed.",
} if {
	input.principal.account == null
}
