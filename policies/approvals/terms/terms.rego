# METADATA
# title: Terms of approval
# description: |
#   Who may approve an operation, and within what bounds. Each part takes each term from the entries that select it
#   and set that term, or else from the defaults. The strictest value among all parts stands, and for a sub-agent
#   among all the agents above it too.
# schemas:
#   - data.settings: schema.settings
package throughline.approvals.terms

import data.throughline.approvals.entries
import data.throughline.approvals.people

current := object.union(_strictest, {"ownPerson": true, "selfApproval": true}) if {
	_strictest.approvers == 1
	people.left_to_own_person
} else := _strictest

_strictest := {
	"groups": {groups | some groups in _values("groups"); count(groups) > 0},
	"approvers": max(_values("approvers")),
	"comment": true in _values("comment"),
	"selfApproval": _values("selfApproval") == {true},
	"waitSeconds": min(_values("waitSeconds")),
	"validSeconds": min(_values("validSeconds")),
	"maxUses": min(_values("maxUses")),
	"otherAccounts": _values("otherAccounts") == {true},
	"standingSeconds": min(_values("standingSeconds")),
}

# METADATA
# description: Why a person's vote does not count towards a request from this principal. Empty when it does.
objections(voter, asker) := union({_outsider(voter), _silent(voter), _self(voter, asker), _stranger(voter, asker)})

# METADATA
# description: How a grant falls short of the terms as they are now. Empty when it meets them.
shortfalls(approval) := {text | some [text, true] in checks} if {
	counted := count({people.name(voter) |
		some voter in approval.voters
		count(objections(voter, approval.session.principal)) == 0
	})

	valid_ms := current.validSeconds * 1000

	unmet := {$" ({text})" |
		some voter in approval.voters
		some text in objections(voter, approval.session.principal)
	}

	# Outside the comprehension, so that a check which cannot be made leaves the answer undefined and not empty.
	checks := [
		[$`it needs {current.approvers} approvals and has {counted}{concat("", unmet)}`, counted < current.approvers],
		[$"a grant may be used {current.maxUses} times", approval.usesSpent >= current.maxUses],
		[$"a grant lasts {current.validSeconds} seconds", _age(approval) >= valid_ms],
		["a grant may not name other accounts", [count(approval.accounts) > 0, current.otherAccounts] == [true, false]],
	]
}

_age(approval) := input.now - approval.grantedAt

_outsider(voter) := {$`an approver must be in the group {concat(" or ", groups)}` |
	some groups in current.groups
	count({group | some group in groups; group in voter.groups}) == 0
}

_silent(voter) := {"an approval needs a comment" | current.comment; not voter.commented}

_self(voter, asker) := {"nobody may approve their own request" |
	not current.selfApproval
	some name in [voter.caller, people.name(voter)]
	name in _names(asker)
}

_stranger(voter, asker) := {$"this is for {people.name(asker)} to approve, whose agent asked" |
	current.ownPerson
	people.name(voter) != people.name(asker)
}

# A person who signs in through an issuer is also the account that the issuer signs for.
_names(principal) := {principal.caller, people.name(principal)} | {$"oidc:{principal.account.issuer}#{principal.account.id}" |
	principal.account.assurance == "VERIFIED"
}

_values(term) := {value |
	some selected in entries.sure
	some value in _or_default({entry[term] | some entry in selected}, term)
} | {entry[term] | some entry in entries.possible}

_or_default(values, _) := values if count(values) > 0

_or_default(values, term) := {data.settings.approvals.defaults[term]} if count(values) == 0
