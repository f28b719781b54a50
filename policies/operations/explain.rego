# METADATA
# title: Wording
# description: How rulings name a part, and why a part that no rule allows is asked.
package throughline.operations.explain

# METADATA
# description: The part as the subject of a sentence.
subject(part) := $"{_named(part)} (in {part.within})" if part.within

else := _named(part)

_named(part) := $"`{concat(" ", part.command)}`" if part.command

else := $"The variable {part.variable}" if part.variable

else := $"{verb} {part.targets[0]}" if {
	count(part.targets) > 0
	verb := _verb(part.action)
}

else := $"The action {part.action} on {target}" if {
	target := part.targets[0]
}

else := $"The action {part.action}"

# METADATA
# description: The message for a part of which no rule says anything.
why_asked(part) := $"{subject(part)} needs approval: {_reason(part)}."

_verb("fs.read") := "Reading"

_verb("fs.write") := "Writing"

_verb("fs.delete") := "Deleting"

_verb("fs.mention") := "Naming"

_verb("git.push") := "Pushing to"

_verb("net.fetch") := "Fetching"

_verb("net.send") := "Sending to"

_verb("package.install") := "Installing"

_reason(part) := $"it runs in {part.outside}, which is not in the session's workspace" if part.outside

else := "it can act beyond this machine, or on another system" if {
	part.command
	part.nature == "outward"
}

else := "its name does not mark it as an ordinary development task" if part.script

else := "it is not among the commands known to be harmless" if part.command

else := "setting it can change which code later commands run" if part.variable

else := "it is outside the session's workspace" if {
	part.file
	not part.file.relative
}

else := "it may take many files at once" if {
	part.file
	part.action in {"fs.write", "fs.delete"}
}

else := reason if {
	reason := _by_action(part.action)
}

else := "no rule allows it"

_by_action("git.discard") := "it can lose work or history for good"

_by_action("package.install") := "it brings in code that the project does not declare"

_by_action(action) := "it uses the network" if action in {"git.push", "net.fetch", "net.search", "net.send"}
