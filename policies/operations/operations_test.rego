package throughline.operations_test

import data.throughline.operations

test_a_part_that_no_rule_knows_is_asked if {
	parts := [
		{"action": "agent.note", "targets": ["TodoWrite"], "understood": true},
		{"action": "warehouse.reorder", "targets": ["sku-1"], "understood": true},
	]
	message := "The action warehouse.reorder on sku-1 needs approval: no rule allows it."

	found := operations.rulings with input.parts as parts

	found == {
		{"effect": "allow", "rule": "actions", "part": 0, "message": "It is allowed."},
		{"effect": "ask", "rule": "default", "part": 1, "message": message},
	}
}
