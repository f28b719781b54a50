# METADATA
# title: The kind of a place outside the workspace
# description: One directory and what is below it. It is never a home, a root, a dot directory or the system's own.
package throughline.approvals.kinds.directory

import data.throughline.operations.files

# METADATA
# description: Undefined unless reading there is merely unknown.
to_read(part, index) := $"{path}/**" if {
	_is_plain_file(part, index)
	path := _holder(part)
	_may_read(lower(path))
}

# METADATA
# description: Undefined unless writing there is merely unknown. A write in bulk is not, nor one to a dotfile.
to_write(part, index) := to_work_in(_holder(part)) if {
	_is_plain_file(part, index)
	not part.file.tree
	not part.file.glob
	not _is_hidden(part.targets[0])
}

# METADATA
# description: Undefined unless running commands there is merely unknown.
to_work_in(path) := $"{path}/**" if {
	_may_read(lower(path))
	not regex.match(`(?i)^/(?:usr|opt|lib\w*|applications|nix|snap)/|/s?bin(?:/|$)`, path)

	# That would take in every checkout beside this one.
	not startswith($"{input.session.contract.workspace}", $"{path}/")
}

_is_plain_file(part, index) if {
	not part.file.relative
	count(files.kinds[index] & {"secret", "sensitive"}) == 0
	every pattern, access in data.settings.operations.files.outside {
		not _withholds(access, pattern, part)
	}
}

_withholds("ask", pattern, part) if files.fits(pattern, part)

_withholds("ask", pattern, part) if files.may_reach(pattern, part)

# The server cannot look at the disk. A name with no extension is taken for a directory, which is the narrower guess.
_holder(part) := found[0][1] if {
	part.file.glob
	found := regex.find_all_string_submatch_n(`^([^*?[]*)/[^/]*[*?[]`, part.targets[0], 1)
} else := found[0][1] if {
	not part.file.tree
	not part.file.namesOnly
	found := regex.find_all_string_submatch_n(`^(.*)/[^/]*\.[A-Za-z]\w*$`, part.targets[0], 1)
	count(found) > 0
} else := part.targets[0]

_is_hidden(path) if contains(replace(path, "/.worktrees/", "/"), "/.")

_may_read(path) if {
	not _is_hidden($"{path}/")
	regex.match(`^(?:~[^/]*|/[^/]+)/[^/]`, path)
	not regex.match($"^{_home}(?:$|/(?:library|appdata|snap)(?:/|$))", path)
	not regex.match(`^/(?:mnt|media|volumes|private|export|var|usr)/[^/]+$|^/mnt/[a-z]/users$`, path)
	not regex.match(`^/(?:private/)?(?:etc|proc|sys|dev|run|boot|library|system)/`, path)
	not _is_system_state(path)
}

_home := `(?:~[^/]*|/root|/var/root|(?:/var|/usr|/export|/mnt/[a-z])?/(?:home|users)/[^/]+)`

_is_system_state(path) if {
	regex.match(`^/(?:private/)?var/`, path)
	not regex.match(`^/(?:private/)?var/(?:tmp|folders|log|www|home)/`, path)
}
