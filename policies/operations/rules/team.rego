# METADATA
# title: Rules from the settings
# description: |
#   Applies `actions` and the named `rules`. The strictest ruling decides, so an allow here lifts only the default
#   of asking, and never another rule's ask or deny.
package throughline.operations.rules.team

import data.throughline.lib.match
import data.throughline.operations.explain
import data.throughline.operations.files

rulings contains {"effect": effect, "rule": "actions", "part": index, "message": _message(effect, part, "")} if {
	some index, part in input.parts
	effect := data.settings.operations.actions[part.action]
	effect != "ask"
}

rulings contains {"effect": effect, "rule": name, "part": index, "message": message} if {
	some name, rule in data.settings.operations.rules
	some index, part in input.parts
	effect := _effect(rule, part)
	advice := object.get(rule, "message", "")
	message := trim_space(concat(" ", [_message(effect, part, $" by the rule {name}"), advice]))
}

_effect(rule, part) := rule.effect if {
	some form in _forms(part)
	match.selects(rule, form, input.session)
} else := "ask" if {
	rule.effect != "allow"
	_could_be_among(rule, part)
	match.selects(object.remove(rule, ["targets"]), part, input.session)
}

# A push that names no branch, for one, could be to the branch that the rule protects.
_could_be_among(rule, part) if {
	rule.actions
	count(part.targets) == 0
}

_could_be_among(rule, part) if {
	not part.file.namesOnly
	some pattern in rule.targets
	files.may_reach(pattern, part)
}

# A rule may write a path in full, from the workspace or from `~`.
_forms(part) := array.concat([part], [{"action": part.action, "targets": [path]} |
	some key in ["relative", "home"]
	path := part.file[key]
])

_message("allow", _, by) := $"It is allowed{by}."

_message("ask", part, by) := $"{explain.subject(part)} needs approval{by}."

_message("deny", part, by) := $"{explain.subject(part)} is denied{by}. No approval can allow it."
