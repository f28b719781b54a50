# METADATA
# title: Rules from the settings
# description: |
#   Applies `actions` and the named `rules`. The strictest ruling decides, so an allow here lifts only the default
#   of asking, and never another rule's ask or deny.
package throughline.operations.rules.team

import data.throughline.lib.selector
import data.throughline.operations.explain

rulings contains {"effect": effect, "rule": "actions", "part": index, "message": _message(effect, part, "")} if {
	some index, part in input.parts
	effect := data.settings.operations.actions[part.action]
	effect != "ask"
}

rulings contains object.union({"effect": effect, "rule": name, "part": index, "message": message}, _code(effect, rule)) if {
	some name, rule in data.settings.operations.rules
	some index, part in input.parts
	effect := _effect(rule, part)
	advice := object.get(rule, "message", "")
	message := trim_space(concat(" ", [_message(effect, part, $" by the rule {name}{_since(rule)}"), advice]))
}

_effect(rule, part) := "allow" if {
	rule.effect == "allow"
	selector.surely(rule, part, input.session)
}

# What only could be among a rule's targets is asked, and not denied.
_effect(rule, part) := _held_to(rule, part) if {
	rule.effect != "allow"
	selector.may_reach(rule, part, input.session)
}

_held_to(rule, part) := rule.effect if selector.possibly(rule, part, input.session)

else := "ask"

_code(effect, rule) := {"code": "MARKED"} if {
	effect == "ask"
	rule.after
} else := {}

_since(rule) := $`, since this work is marked {concat(" and ", rule.after)}` if rule.after

else := ""

_message("allow", _, by) := $"It is allowed{by}."

_message("ask", part, by) := $"{explain.subject(part)} needs approval{by}."

_message("deny", part, by) := $"{explain.subject(part)} is denied{by}. No approval can allow it."
