# METADATA
# title: Files in the workspace
package throughline.operations.rules.workspace

rulings contains {"effect": "allow", "rule": "workspace", "part": index, "message": "It is in the workspace."} if {
	some index, part in input.parts
	part.action == "fs.read"
	startswith(part.targets[0], concat("", [input.session.contract.workspace, "/"]))
}

rulings contains {"effect": "deny", "rule": "catastrophic", "part": index, "message": "Deleting / is never allowed."} if {
	some index, part in input.parts
	part.action == "fs.delete"
	part.targets[0] == "/"
}
