# METADATA
# title: Kinds of file
# description: Sorts the path of each file part by `files.names` and `files.paths` in the settings.
package throughline.operations.files

import data.throughline.lib.match

# METADATA
# description: The kinds (secret, sensitive, disposable) that apply to a part's path, by the part's index.
kinds[index] := found if {
	some index, part in input.parts
	file := part.file

	# What lies above the workspace says nothing about the files in it. Some file systems ignore case.
	segments := split(lower(object.get(file, "relative", part.targets[0])), "/")
	found := {kind | some kind in _kinds(part, segments)}
}

# METADATA
# description: Whether the pattern fits the part's path, written in full, from the workspace or from `~`.
# scope: document
fits(pattern, part) if match.pattern(pattern, part.targets[0])

fits(pattern, part) if match.pattern(pattern, part.file.home)

fits(pattern, part) if match.pattern(pattern, part.file.relative)

# METADATA
# description: Whether a part that names a wildcard or a whole directory could take in a path that fits the pattern.
may_reach(pattern, part) if {
	some path in array.concat(part.targets, [form | some form in object.filter(part.file, ["home", "relative"])])
	_rooted(path) == _rooted(pattern)
	ours := _ends(_extent(part.file, path))
	theirs := _ends(pattern)
	_either_starts(ours[0], theirs[0])
	_either_ends(ours[1], theirs[1])
}

# METADATA
# description: Whether a segment of a part's `glob` could stand for this name.
# scope: document
could_be(segment, name) if segment == name

could_be(segment, name) if {
	[head, tail] := split(segment, "*")
	startswith(name, head)
	endswith(name, tail)
}

_rooted(path) := substring(path, 0, 1) in {"/", "~"}

_extent(file, ".") := "**" if file.tree

_extent(file, path) := concat("/", [trim_suffix(path, "/"), "**"]) if {
	file.tree
	path != "."
}

_extent(file, path) := replace(replace(replace(path, "?", "*"), "[", "*"), "]", "*") if {
	file.glob
	not file.tree
}

# The text before the first wildcard and after the last.
_ends(pattern) := [pieces[0], pieces[count(pieces) - 1]] if pieces := split(pattern, "*")

_either_starts(one, other) if startswith(one, other)

_either_starts(one, other) if startswith(other, one)

_either_ends(one, other) if endswith(one, other)

_either_ends(one, other) if endswith(other, one)

_kinds(part, segments) := (_by_directory(segments) | _by_name(segments[count(segments) - 1], segments)) | _by_pattern(part)

_by_directory(segments) := {data.settings.operations.files.names[segment] | some segment in segments}

# An entry for the whole name wins, so that `.env.example` can be excepted from `.env.*`.
_by_name(name, segments) := set() if data.settings.operations.files.names[name]

else := _by_ends(name) - {"secret"} if _is_template(split(name, "."))

else := (_by_ends(name) | _as_copy(name)) | {"secret" | _holds_credentials(split(name, "."), segments)}

_by_ends(name) := {kind |
	pieces := split(name, ".")
	some key in [concat("", ["*.", pieces[count(pieces) - 1]]), _stem_key(pieces)]
	kind := data.settings.operations.files.names[key]
}

# `.env.dist` and `.env.local.example` show which names a secret file has, without the values.
_is_template(pieces) if pieces[count(pieces) - 1] in {"example", "sample", "template", "dist", "tmpl"}

# `id_rsa.bak`, `server.key.old`, `id_rsa_work` and `.env-local` are as secret as what they are named after.
_as_copy(name) := {"secret" |
	some original in _originals(name, split(name, "."))
	_is_secret_name(original)
}

_is_secret_name(name) if data.settings.operations.files.names[name] == "secret"

_is_secret_name(name) if {
	contains(name, ".")
	"secret" in _by_ends(name)
}

_originals(name, pieces) := [concat(".", array.slice(pieces, 0, count(pieces) - 1))] if {
	count(pieces) > 1
	pieces[count(pieces) - 1] in {"bak", "backup", "old", "orig", "save", "copy", "tmp", "txt", "1"}
	not startswith(name, ".env")
} else := [trim_suffix(name, "~")] if {
	endswith(name, "~")
} else := [".env"] if {
	substring(name, 0, 5) in {".env-", ".env_"}
} else := [concat("_", array.slice(split(replace(name, "-", "_"), "_"), 0, 2))] if {
	startswith(name, "id_")
	count(pieces) == 1
}

# Source code about secrets is no secret, so only a file of data counts.
_holds_credentials(pieces, _) if {
	_is_data(pieces)
	words := split(replace(replace(concat("_", array.slice(pieces, 0, count(pieces) - 1)), "-", "_"), " ", "_"), "_")
	some position, word in words
	some key in [word, concat("", array.slice(words, position, position + 2))]
	data.settings.operations.files.secretWords[key]
}

_holds_credentials(pieces, segments) if {
	_may_be_data(pieces)
	some position, segment in segments
	data.settings.operations.files.secretWords[segment]
	every above in array.slice(segments, 0, position) {
		not above in {"src", "lib", "pkg", "internal", "cmd", "app", "packages", "crates", "test", "tests", "docs", "node_modules"}
	}
}

_is_data(pieces) if {
	count(pieces) > 1
	pieces[count(pieces) - 1] in {"json", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "xml", "plist", "txt", "csv"}
}

_may_be_data(pieces) if _is_data(pieces)

_may_be_data([_])

_stem_key(pieces) := concat(".", ["", pieces[1], "*"]) if pieces[0] == ""

else := concat(".", [pieces[0], "*"])

_by_pattern(part) := (_by_path(part) | _by_reach(part)) | _by_wildcard(part.file.glob) if part.file.glob

else := _by_path(part)

_by_path(part) := {kind |
	some pattern, kind in data.settings.operations.files.paths
	fits(pattern, part)
}

_by_reach(part) := {kind |
	some pattern, kind in data.settings.operations.files.paths
	kind != "disposable"
	may_reach(pattern, part)
}

# `*` and `*.json` take in a whole directory, as a search does. `.e*` and `*_rsa` aim at particular names.
_by_wildcard(pattern) := {kind |
	some segment in split(lower(pattern), "/")
	contains(segment, "*")
	not segment in {"*", "**"}
	not startswith(segment, "*.")
	some name, kind in data.settings.operations.files.names
	kind != "disposable"
	_overlaps(segment, name)
}

_overlaps(segment, name) if could_be(segment, name)

_overlaps(segment, name) if {
	endswith(name, ".*")
	startswith(segment, trim_suffix(name, "*"))
}
