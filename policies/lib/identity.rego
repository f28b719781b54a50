# METADATA
# title: Comparing principals and owners
package throughline.lib.identity

# METADATA
# description: Whether `now` is the principal that `before` was, and no less well proved.
# scope: document
same_principal(now, before) if now == before

same_principal(now, before) if {
	now.caller == before.caller
	object.get(now, "person", null) == object.get(before, "person", null)
	now.account.provider == before.account.provider
	now.account.id == before.account.id
	now.account.organization == before.account.organization
	as_well_proved(now.account, before.account)
}

# METADATA
# description: Whether an account has no weaker assurance than another and, where both are VERIFIED, the same issuer.
# scope: document
as_well_proved(_, before) if before.assurance == "ATTESTED"

as_well_proved(now, before) if {
	now.assurance == "VERIFIED"
	now.issuer == before.issuer
}

# METADATA
# description: The five fields that say whose work it is.
owner(session) := [session.project, session.agent, session.role, session.task, session.thread]

# METADATA
# description: A principal in words, with all that a comparison looks at.
# scope: document
describe(principal) := $"{_who(principal)} with no account" if principal.account == null

describe(principal) := $"{_who(principal)} on {account.provider} account {account.id} ({detail})" if {
	account := principal.account
	is_object(account)
	detail := concat("", [_clause("organization ", account.organization, ", "), account.assurance, _clause(" by ", account.issuer, "")])
}

_who(principal) := concat("", [principal.caller, _clause(" of ", object.get(principal, "person", null), "")])

_clause(_, null, _) := ""

_clause(opening, value, closing) := concat("", [opening, value, closing]) if is_string(value)
