# METADATA
# title: A vote
# description: Whether a person may approve on the terms that they offer, and what grant the votes so far make.
# schemas:
#   - input: schema.vote
#   - data.settings: schema.settings
package throughline.approvals.vote

import data.throughline.approvals.people
import data.throughline.approvals.terms

verdict := {"accepted": count(_refusals) == 0, "refusals": _refusals, "terms": terms.current, "grant": _grant}

_refusals contains text if some text in terms.objections(input.vote, input.session.principal)

_refusals contains $"a grant may have at most {terms.current.maxUses} uses" if {
	input.vote.offer.uses > terms.current.maxUses
}

_refusals contains "a grant may not name other accounts" if {
	count(input.vote.offer.accounts) > 0
	not terms.current.otherAccounts
}

_refusals contains $"a standing grant may last at most {terms.current.standingSeconds} seconds" if {
	is_number(input.standingSeconds)
	input.standingSeconds > terms.current.standingSeconds
}

_refusals contains $"this takes {terms.current.approvers} approvers, and a standing grant has one" if {
	is_number(input.standingSeconds)
	terms.current.approvers > 1
}

_counted contains vote if {
	some vote in array.concat(input.earlier, [input.vote])
	count(terms.objections(vote, input.session.principal)) == 0
}

default _grant := null

# Nobody is taken to have agreed to more than they offered.
_grant := {
	"validSeconds": min({terms.current.validSeconds} | {vote.offer.validSeconds |
		some vote in _counted
		is_number(vote.offer.validSeconds)
	}),
	"uses": min({vote.offer.uses | some vote in _counted}),
	"accounts": intersection({{account | some account in vote.offer.accounts} | some vote in _counted}),
} if {
	count(_refusals) == 0
	count({people.name(vote) | some vote in _counted}) >= terms.current.approvers
}
