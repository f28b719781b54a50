# METADATA
# title: Words that tell of a consequence
# description: Of a program or tool that is not known, only its words can say that it does more than look or compute.
package throughline.approvals.kinds.words

# METADATA
# description: Whether a word of this text is `ask` in the settings' `scripts`, or tells of a consequence in any command.
command_acts(text) if {
	some word in _split(text)
	_tells(word)
}

# METADATA
# description: The same of an MCP tool's name. What such a tool changes is another system, so any change counts.
tool_acts(name) if {
	found := _split(name)
	some word in found
	_tool_tells(word, found[0] in _looks)
}

_split(text) := [lower(found[0]) | some found in regex.find_all_string_submatch_n(`[A-Z]?[a-z]+|[A-Z]+`, text, -1)]

_tells(word) if data.settings.operations.scripts[word] == "ask"

_tells(word) if word in _consequences

_tells(word) if word in _secrets

# After a verb that only looks, `release` and `comment` are what is looked at.
_tool_tells(word, true) if word in _secrets

_tool_tells(word, true) if word in {"and", "or", "create", "update", "replace", "write", "delete", "remove", "send", "execute"}

_tool_tells(word, false) if _tells(word)

_tool_tells(word, false) if word in _changes

_looks := {"get", "list", "read", "search", "find", "describe", "show", "view", "count", "lookup"}

_secrets := {"secret", "secrets", "credential", "credentials", "token", "tokens", "password", "passwords", "key", "keys", "env"}

_consequences := {
	"auth", "login", "logout", "decrypt", "clone", "download", "pull", "upgrade", "exec", "execute", "eval", "shell",
	"rm", "del", "erase", "discard", "terminate", "post", "submit", "pay", "transfer", "share", "tunnel",
}

_changes := {
	"create", "update", "upsert", "insert", "add", "set", "put", "patch", "write", "edit", "modify", "save", "replace",
	"append", "move", "rename", "copy", "merge", "close", "cancel", "archive", "approve", "assign", "invite", "grant",
	"reply", "comment", "forward", "start", "stop", "restart", "trigger", "dispatch", "schedule", "enable", "disable",
	"run", "evaluate", "invoke", "call", "request", "bash", "command", "sql", "click", "type", "fill", "press", "fork",
	"buy", "order", "book", "manage", "clear", "import", "commit", "navigate", "fetch",
}
