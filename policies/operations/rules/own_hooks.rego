# METADATA
# title: Hooks in the work tree
# description: |
#   Where the settings that call the gate are in the workspace, as in a repository of dotfiles, git can put them back
#   as they were before the hooks were added. So it asks before it rewrites the work tree.
package throughline.operations.rules.own_hooks

import data.throughline.operations.explain

rulings contains {"effect": "ask", "rule": "own-files", "part": index, "message": message} if {
	file := input.server.hookFiles[0]
	some index, part in input.parts
	part.command[0] == "git"
	_rewrites(part.command)
	message := $"{explain.subject(part)} needs approval: it may change {file}, which holds the hooks that call Throughline."
}

_rewrites(command) if command[1] in {
	"am", "bisect", "checkout", "cherry-pick", "merge", "pull",
	"rebase", "reset", "revert", "sparse-checkout", "switch",
}

_rewrites(command) if {
	command[1] == "stash"
	not _shows(command)
}

_shows(command) if command[2] in {"list", "show"}
