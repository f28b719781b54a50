# METADATA
# title: Throughline's own files
# description: |
#   Denies any touch of the gate's keys and data, and of the settings through which a host calls the gate. An agent
#   that could read the first would approve itself, and one that could change the second would never ask.
#   The settings that a project tracks may be read, since that changes no hook.
package throughline.operations.rules.own_files

import data.throughline.operations.explain
import data.throughline.operations.files

rulings contains {"effect": "deny", "rule": "own-files", "part": index, "message": message} if {
	some index, path in _paths
	part := input.parts[index]
	_protected(part, path)
	message := concat(" ", [
		explain.subject(part),
		"is never allowed: it holds Throughline's keys, data or hook, or the settings that call it.",
		"If it must change, ask a person to do that.",
	])
}

rulings contains {"effect": "ask", "rule": "own-files", "part": index, "message": message} if {
	some index, path in _paths
	part := input.parts[index]
	_may_reach(part, path)
	not part.file.namesOnly
	message := concat(" ", [
		explain.subject(part),
		"needs approval: it may take in Throughline's own files. Name a narrower path, or wait for a person.",
	])
}

# What a host keeps out of the repository is where people put their keys.
rulings contains {"effect": "ask", "rule": "own-files", "part": index, "message": message} if {
	some index, path in _paths
	_may_be_in_host_directory(path)
	part := input.parts[index]
	not part.file.namesOnly
	_may_be_private(_last_two(object.get(part.file, "glob", part.file.relative)))
	not _protected(part, path)
	message := $"{explain.subject(part)} needs approval: a person's own settings may hold credentials."
}

# In lower case, since some file systems ignore it, and with a closing slash, so that a prefix is a whole name.
_paths[index] := concat("", [lower(trim_suffix(part.targets[0], "/")), "/"]) if {
	some index, part in input.parts
	part.file
}

_data_directories := [concat("", [lower(trim_suffix(path, "/")), "/"]) | some path in input.server.protectedPaths]

_protected(_, path) if {
	some directory in _data_directories
	startswith(path, directory)
}

_protected(part, path) if {
	startswith(path, "~")
	some directory in _data_directories
	startswith(concat("", [lower(part.file.home), "/"]), _from_home(split(directory, "/")))
}

_protected(part, path) if {
	_may_be_ours(path)
	not _reads_project_settings(part)
	some place in _places
	contains(concat("", ["/", path]), place)
}

_protected(part, path) if {
	_is_host_code(path)
	not _reads_project(part)
}

_protected(part, _) if {
	some segment in split(lower(part.file.glob), "/")
	_aims(segment, ".throughline")
}

_protected(part, _) if {
	_aims_at_settings([segment | some segment in split(lower(part.file.glob), "/"); segment != "**"])
	not _reads_project(part)
}

_protected(part, path) if {
	part.action == "fs.delete"
	_holds_ours(part, path)
}

_protected(part, path) if {
	part.action == "fs.write"
	part.file.tree
	_is_host_directory(path)
}

_reads_project(part) if {
	part.action == "fs.read"
	part.file.relative
	not _may_edit
}

# The paths among an unknown program's arguments are given as reads, though it may write them.
_may_edit if {
	some part in input.parts
	part.action == "shell.exec"
	not _views(part)
	regex.match(`(?i)\.(?:c[lou]|ge)|opencode|\.github/[eh]|settings|hooks\.|config\.|[*?[]`, concat(" ", part.targets))
}

_views(part) if part.command[0] in _viewers

_viewers := {
	"git", "cat", "head", "tail", "grep", "rg", "jq", "sed", "diff", "cmp", "wc", "cp",
	"ls", "stat", "file", "find", "test", "[", "[[", "echo", "printf", "cd",
}

_reads_project_settings(part) if {
	_reads_project(part)
	not contains(lower(part.targets[0]), ".throughline")
	[directory, name] := _last_two(part.file.relative)
	name in _host_files[directory]
}

_reads_project_settings(part) if {
	_reads_project(part)
	not contains(lower(part.targets[0]), ".throughline")
	regex.match(`(?:^|/)(?:\.github/|opencode\.jsonc?$)`, lower(part.file.relative))
}

# As `git add .claude` does. A project's `.codex` is often CODEX_HOME too, with the login in it.
_reads_project_directory(part) if {
	_reads_project(part)
	not part.file.tree
	some directory in [".claude", ".cursor", ".gemini", ".opencode"]
	endswith(part.file.relative, directory)
}

_may_be_in_host_directory(path) if contains(path, "/.c")

_may_be_in_host_directory(path) if contains(path, "/.g")

_last_two(path) := array.slice(segments, count(segments) - 2, count(segments)) if segments := split(lower(path), "/")

_may_be_ours(path) if {
	some word in ["throughline", "claude", "codex", "cursor", "gemini", "copilot", "opencode", ".github/e"]
	contains(path, word)
}

_places := [
	"/.throughline/", "/.config/throughline/", "/var/lib/throughline/",
	"/.claude/settings.json/", "/.claude/settings.local.json/", "/.claude/.credentials.json/", "/.claude.json/",
	"/.claude/remote-settings.json/", "/etc/claude-code/", "/library/application support/claudecode/",
	"/.codex/hooks.json/", "/.codex/config.toml/", "/.codex/auth.json/", "/.codex/.credentials.json/", "/.codex/.env/",
	"/etc/codex/",
	"/.cursor/hooks.json/", "/.cursor/auth.json/", "/.config/cursor/auth.json/", "/cursor/user/globalstorage/",
	"/etc/cursor/", "/library/application support/cursor/hooks.json/",
	"/.gemini/settings.json/", "/.gemini/trustedfolders.json/", "/.gemini/.env/", "/.gemini/oauth_creds.json/",
	"/.gemini/google_accounts.json/", "/.gemini/gemini-credentials.json/", "/.gemini/mcp-oauth-tokens.json/",
	"/.gemini/a2a-oauth-tokens.json/", "/etc/gemini-cli/", "/library/application support/geminicli/",
	"/.copilot/hooks/", "/.copilot/settings.json/", "/.copilot/extensions/", "/.copilot/config.json/",
	"/.copilot/providers.json/", "/.copilot/mcp-oauth-config/", "/.copilot/mcp-secrets/", "/etc/github-copilot/",
	"/.github/copilot/settings.json/", "/.github/copilot/settings.local.json/", "/.github/extensions/",
	"/opencode.json/", "/opencode.jsonc/", "/.config/opencode/config.json/", "/.config/opencode/config/",
	"/share/opencode/auth.json/", "/share/opencode/mcp-auth.json/", "/share/opencode/opencode.db",
	"/etc/opencode/", "/library/application support/opencode/",
]

_is_host_code(path) if {
	contains(path, "opencode/")
	regex.match(`/\.(?:config/)?opencode/(?:plugins?|tools?|node_modules|package\.json|tui\.jsonc?)/`, path)
}

# Many a project keeps its hooks for git in the same directory.
_is_host_code(path) if {
	contains(path, "/.github/hooks/")
	endswith(path, ".json/")
}

_from_home(segments) := concat("/", array.concat(["~"], array.slice(segments, 2, count(segments)))) if {
	segments[1] == "root"
} else := concat("/", array.concat(["~"], array.slice(segments, 3, count(segments)))) if {
	segments[1] in {"home", "users"}
}

_aims_at_settings(segments) if {
	some position, segment in segments
	some directory, names in _host_files
	_aims(segment, directory)
	some name in names
	files.could_be(segments[position + 1], name)
}

_aims(segment, name) if {
	startswith(segment, substring(name, 0, 2))
	files.could_be(segment, name)
}

_host_files := {
	".claude": ["settings.json", "settings.local.json"],
	".codex": ["hooks.json", "config.toml"],
	".copilot": ["settings.json", "hooks"],
	".cursor": ["hooks.json"],
	".gemini": ["settings.json"],
	".opencode": ["opencode.json", "plugin", "plugins"],
}

_may_be_private([directory, name]) if {
	some host, names in _private_files
	_aims(directory, host)
	some private in names
	files.could_be(name, private)
}

_private_files := {
	".claude": ["settings.local.json", ".credentials.json"],
	".codex": ["auth.json"],
	".gemini": [".env"],
}

_is_host_directory(path) if {
	some directory, _ in _host_files
	endswith(path, concat("", ["/", directory, "/"]))
}

_holds_ours(part, path) if {
	_is_host_directory(path)
	not _reads_project_directory(part)
}

_holds_ours(_, path) if {
	some directory in _data_directories
	startswith(directory, path)
}

_may_reach(part, path) if _holds_ours(part, path)

_may_reach(part, path) if {
	part.file.glob
	start := split(replace(replace(path, "?", "*"), "[", "*"), "*")[0]
	some directory in _data_directories
	startswith(directory, start)
}

# `find . -name '*.json' -exec ...` gets there without naming the directory.
_may_reach(part, _) if {
	part.action != "fs.read"
	[depth, segment] := split(lower(part.file.glob), "/")
	depth == "**"
	some names in _host_files
	some name in names
	files.could_be(segment, name)
}
