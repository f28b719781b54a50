# METADATA
# title: Ordinary work on files
# description: |
#   Allows reading and writing in the workspace, deleting single files and what can be built again, and the places
#   outside that `files.outside` lists.
package throughline.operations.rules.workspace

import data.throughline.lib.match
import data.throughline.operations.files

rulings contains {"effect": "allow", "rule": "workspace", "part": index, "message": "It is in the workspace."} if {
	some index, part in input.parts
	part.file.relative
	_ordinary(part.action, part.file, index)
}

rulings contains {"effect": "allow", "rule": "outside", "part": index, "message": "The settings list this place."} if {
	some index, part in input.parts
	part.file
	not part.file.relative
	some pattern, access in data.settings.operations.files.outside
	_permits(access, part)
	files.fits(pattern, part)

	# The neighbours of a workspace under /tmp are other checkouts, not scratch files.
	not match.pattern(pattern, input.session.contract.workspace)
}

_ordinary("fs.read", _, _)

_ordinary("fs.write", file, _) if not _everything(file)

_ordinary("fs.delete", file, _) if _single(file)

_ordinary("fs.delete", file, index) if {
	not _single(file)
	not file.tracked
	"disposable" in files.kinds[index]
}

_everything(file) if {
	file.tree
	file.relative == "."
}

_everything(file) if file.glob == "**/*"

_single(file) if {
	not file.tree
	not file.glob
	not file.relative == "."
}

_permits(access, part) if {
	part.action == "fs.read"
	access in {"read", "write"}
}

_permits("write", part) if {
	part.action == "fs.write"
	not part.file.glob
	count(split(part.targets[0], "/")) > 2
}

_permits("write", part) if {
	part.action == "fs.delete"
	_single(part.file)
}
