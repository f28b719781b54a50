# METADATA
# title: Secrets and sensitive files
# description: |
#   Asks before a file or variable that holds credentials is used, and before a change to a file that other programs
#   obey or keep data in. An allow rule does not lift these: give the name another kind in the settings.
package throughline.operations.rules.secrets

import data.throughline.operations.explain
import data.throughline.operations.files

rulings contains {"effect": "ask", "rule": "secret-file", "part": index, "message": message} if {
	some index, kinds in files.kinds
	"secret" in kinds
	part := input.parts[index]
	not _only_lists(part)
	message := $"{explain.subject(part)} needs approval: it may hold credentials."
}

rulings contains {"effect": "ask", "rule": "sensitive-file", "part": index, "message": message} if {
	some index, kinds in files.kinds
	"sensitive" in kinds
	part := input.parts[index]
	part.file.relative
	not part.action in {"fs.read", "fs.mention"}
	message := $"{explain.subject(part)} needs approval: a change there can run code elsewhere or lose data."
}

_only_lists(part) if {
	part.action == "fs.read"
	part.file.namesOnly
	part.file.relative
}
