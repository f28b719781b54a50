# METADATA
# title: Throughline's own commands
# description: |
#   The command line acts with this machine's admin key, so an agent may run only the commands that change nothing.
#   A command that is not listed here is denied.
package throughline.operations.rules.own_commands

import data.throughline.operations.explain

rulings contains {"effect": "deny", "rule": "own-commands", "part": index, "message": message} if {
	some index, part in input.parts
	_administers(part)
	message := concat(" ", [
		explain.subject(part),
		"is never allowed: only a person may administer Throughline.",
		"To wait for an approval, run `throughline wait` with the request's id.",
	])
}

_administers(part) if {
	part.command[0] == "throughline"
	not _changes_nothing(part.command)
}

# The hooks take the server's address and their key from these.
_administers(part) if part.variable == "THROUGHLINE_KEY"

_administers(part) if {
	part.variable == "THROUGHLINE_URL"
	part.action == "shell.assign"
}

_changes_nothing(command) if command[1] in {"wait", "doctor", "help", "exec", "mcp", "whoami"}

_changes_nothing(command) if command[2] in _reading[command[1]]

# Those of `policy` that write do so only in a project's directory. A backtest or a shadow publishes a revision.
_reading := {
	"approvals": {"list", "show"},
	"audit": {"history", "counts", "findings", "timeline", "export", "verify", "checkpoint", "key"},
	"freezes": {"list"},
	"grants": {"list"},
	"marks": {"list"},
	"policy": {"init", "replace", "build", "eval", "list", "show", "diff"},
}
