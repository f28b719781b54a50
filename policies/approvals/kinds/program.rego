# METADATA
# title: The kind of a command
# description: A program with its subcommand, or one of the project's scripts. What could run anything has no kind.
package throughline.approvals.kinds.program

import data.throughline.approvals.kinds.words
import data.throughline.operations

# METADATA
# description: Undefined unless the command is merely unknown.
pattern(part) := concat(" ", _name(part, line[0], arguments)) if {
	not part.nature == "outward"
	not _has_entry(part.command)
	line := [found[0] | some found in regex.find_all_string_submatch_n(`(?:'[^']*'|\\'|[^ '])+`, part.targets[0], -1)]
	arguments := array.slice(line, 1, count(line))
	not _names_guarded_file(arguments)
	every argument in arguments {
		not _tells(argument)
	}
}

# A table's `ask` is somebody's decision.
_has_entry(command) if {
	some length in [1, 2, 3]
	data.settings.operations.commands[concat(" ", array.slice(command, 0, length))] == "ask"
}

_name(part, _, _) := array.slice(part.command, 0, _script_length(part.command)) if {
	not words.command_acts(concat(" ", part.script.name))
}

_name(part, typed, arguments) := array.concat([typed], _subcommand(arguments)) if {
	not part.script
	_is_installed(typed)
	not words.command_acts(_base(typed))
	not _is_excluded(part.command)
	not "--" in arguments
	every word in array.concat([typed], arguments) {
		not _runs_anything(_base(split(trim(word, "'"), " ")[0]))
	}
}

_script_length(command) := 1 if {
	contains(command[0], "/")
} else := 3 if {
	command[1] in _runs
} else := 2

# Where an option comes first, any plain word could be the subcommand, so all of them are part of the kind.
_subcommand(arguments) := [arguments[0]] if {
	_is_plain(arguments[0])
	not arguments[0] in _runs
} else := array.slice(arguments, 0, 2) if {
	arguments[0] in _runs
	not startswith(arguments[1], "-")
} else := [argument | some argument in arguments; _is_plain(argument)]

_runs := {"run", "run-script", "x", "tool", "task"}

_is_plain(word) if regex.match(`^[A-Za-z][\w:-]*$`, word)

_base(path) := segments[count(segments) - 1] if segments := split(path, "/")

_is_installed(typed) if not contains(typed, "/")

# An agent can put anything at a path in a scratch directory.
_is_installed(typed) if {
	substring(typed, 0, 1) in {"/", "~"}
	not regex.match(`(?i)/(?:te?mp|shm|folders|\.\.|\.claude|\.gemini)/`, typed)
}

# An address, or text that looks like code.
_tells(argument) if regex.match(`://|\w@[\w-]+[.:]|[;|&(){}$<>\x60\n]`, argument)

# A wildcard that could be aimed at a name. `*.md` is not.
_tells(argument) if regex.match(`^[^ ]*(?:[?[]|[^/* ]\*|\*[^/*. ])`, argument)

# A path's or a sentence's words say nothing of what is done.
_tells(argument) if {
	some piece in split(argument, "=")
	not regex.match(`[/. ]`, piece)
	words.command_acts(piece)
}

# The program may read or write whatever it is given, though the reader reports only what looks like a path, as read.
_names_guarded_file(arguments) if {
	workspace := $"{input.session.contract.workspace}/"
	named := [{"action": action, "targets": [$"{workspace}{path}"], "understood": true, "file": {"relative": path}} |
		some argument in arguments
		some piece in split(argument, "=")
		not startswith(piece, "-")
		some start in _starts
		path := trim_prefix(concat("", [start, trim_prefix(trim(piece, "'@"), "./")]), workspace)
		some action in ["fs.read", "fs.write"]
	]

	# regal ignore:with-outside-test-context
	rulings := operations.rulings with input.parts as named
	some ruling in rulings
	ruling.effect != "allow"
}

# Where in the workspace a relative path may start.
_starts contains ""

_starts contains $"{input.operation.params.cwd}/" if is_string(input.operation.params.cwd)

_starts contains $"{trim_prefix(trim_right(entered, "/"), "./")}/" if {
	some part in input.parts
	part.command[0] in {"cd", "pushd"}
	[_, entered] := split(part.targets[0], " ")
}

_runs_anything(name) if trim_right(lower(name), "0123456789.") in _interpreters

_interpreters := {
	"sh", "bash", "zsh", "dash", "ksh", "fish", "csh", "tcsh", "nu", "pwsh", "powershell", "source", "eval",
	"python", "pypy", "ipython", "jupyter", "node", "nodejs", "tsx", "ts-node", "deno", "bun", "ruby", "irb", "perl", "php",
	"lua", "luajit", "r", "rscript", "julia", "java", "jshell", "groovy", "scala", "kotlin", "elixir", "iex", "erl",
	"runghc", "ghci", "racket", "guile", "sbcl", "tclsh", "expect", "osascript", "octave", "matlab", "sqlite", "duckdb",
	"vi", "vim", "nvim", "ex", "ed", "emacs", "gdb", "lldb", "strace", "ltrace", "dtruss", "valgrind", "perf", "hyperfine",
	"tmux", "screen", "parallel", "entr", "watchexec", "nodemon", "concurrently", "flock", "chroot", "unshare", "nsenter",
	"nix", "nix-shell", "dotenv", "claude", "codex", "gemini", "aider", "opencode", "cursor-agent", "copilot",
}

_is_excluded(command) if command[0] in _excluded

# Other spellings of a known program. Some file systems ignore case.
_is_excluded(command) if regex.match(`[A-Z]|^git-|\.(?:exe|com|cmd|bat|ps1)$`, _base(command[0]))

# The reader knows git, so what the policy does not allow of it is mostly left out on purpose.
_is_excluded(command) if {
	command[0] == "git"
	not concat(" ", array.slice(command, 1, 2)) in {"notes", "lfs", "rerere", "sparse-checkout", "hash-object", "merge-tree", "verify-commit"}
}

# They bring in packages, whatever they call that.
_is_excluded(command) if {
	command[0] in {"npm", "pnpm", "yarn", "pip", "pipx", "uv", "poetry", "conda", "mamba", "gem", "bundle", "cargo", "go", "composer"}
	some word in command
	word in {"add", "i", "get", "update", "up", "create", "link", "config", "require", "inject", "tool", "run"}
}

# They end processes, destroy files, hand out secrets or reach the network, under no word that says so.
_excluded := {
	"pkill", "killall", "dd", "shred", "srm", "trash", "chown", "chgrp", "chattr", "setfacl", "diskutil", "mkfs", "defaults",
	"security", "secret-tool", "pass", "op", "bw", "gpg", "sops", "age", "doppler", "pbpaste", "xclip", "ssh-add", "ssh-keygen",
	"open", "xdg-open", "dig", "host", "nslookup", "ping", "nmap", "openssl", "http", "https", "xh", "aria2c", "grpcurl",
	"websocat", "lynx", "w3m", "svn", "hg", "jj", "trap", "alias",
}
