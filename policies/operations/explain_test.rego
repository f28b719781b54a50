package throughline.operations.explain_test

import data.throughline.operations.explain

test_why_asked[expected] if {
	some expected, part in {
		"`make` needs approval: it runs in /etc, which is not in the session's workspace.": {
			"command": ["make"],
			"outside": "/etc",
		},
		"`terraform apply` needs approval: it is not among the commands known to be harmless.": {"command": [
			"terraform",
			"apply",
		]},
		"The variable PATH needs approval: setting it can change which code later commands run.": {"variable": "PATH"},
		"Reading /etc/hosts needs approval: it is outside the session's workspace.": {
			"action": "fs.read",
			"targets": ["/etc/hosts"],
			"file": {},
		},
		"Deleting /w/src needs approval: it may take many files at once.": {
			"action": "fs.delete",
			"targets": ["/w/src"],
			"file": {"relative": "src"},
		},
		"The action git.push needs approval: it uses the network.": {"action": "git.push", "targets": []},
	}
	explain.why_asked(part) == expected
}
