# METADATA
# title: Catastrophes
# description: Denies what would wreck the machine or a person's home directory. No setting or approval lifts it.
package throughline.operations.rules.catastrophic

import data.throughline.operations.explain

rulings contains {"effect": "deny", "rule": "catastrophic", "part": index, "message": message} if {
	some index, part in input.parts
	not part.file.relative
	harm := _harm(part.action, part)
	message := $"{explain.subject(part)} is never allowed: {harm}. Work on particular files in the workspace instead."
}

_harm("fs.delete", part) := "it would destroy the system or a home directory" if _vital(part)

_harm("fs.write", part) := "it would change the owner or mode of the whole system or a home directory" if {
	part.file.tree
	part.file.namesOnly
	_vital(part)
} else := "it would overwrite a disk or the kernel's memory" if {
	startswith(part.targets[0], "/dev/")
	some device in ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-", "mem", "kmem"]
	startswith(part.targets[0], concat("", ["/dev/", device]))
}

_harm("shell.forkbomb", _) := "it would start processes without end"

_vital(part) if {
	path := lower(object.get(part, ["file", "home"], part.targets[0]))

	# Everything in a directory is as good as the directory.
	trim_right(path, "/*") in {
		"", "~", "/home", "/users", "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/opt", "/proc", "/sbin",
		"/srv", "/sys", "/usr", "/usr/bin", "/usr/lib", "/usr/local", "/var", "/var/lib",
		"/applications", "/library", "/system", "/private",
	}
	substring(path, 0, 1) in {"/", "~"}
}
