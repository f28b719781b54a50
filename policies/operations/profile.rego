# METADATA
# title: The profile
# description: What `operations.profile` in the settings is. Settings that name none are strict.
package throughline.operations.profile

# METADATA
# description: Whether only consequences and the unknown are asked about.
balanced if data.settings.operations.profile == "balanced"

# METADATA
# description: Whether the part is in doubt only about something that cannot be a consequence, and the profile lets that pass.
tolerates(part) if {
	part.harmless
	balanced
}
