package throughline.lib.match_test

import data.throughline.lib.match

test_fits[$"{wanted} {text}"] if {
	some [wanted, text] in [
		["a", "a"], ["git.*", "git.push"], ["*", ""], ["**", "a/b"], ["a/**", "a"], ["a/**", "a/b/c"],
		["a/**/b", "a/b"], ["a/**/b", "a/x/y/b"], ["*/*.ts", "a/b.ts"], ["**/a/*", "x/y/a/b"], ["*/a/**", "x/a"],
		["*a*", "b\na\n"], [`*\E*`, `a\Eb`], ["*[id]*", "a[id]b"],
	]
	match.pattern(wanted, text)
}

test_does_not_fit[$"{wanted} {text}"] if {
	some [wanted, text] in [
		["a", "ab"], ["git.*", "gitxpush"], ["*", "a/b"], ["a/**", "ab"], ["a/**/b", "ab"], ["a*a", "a"],
		["a**a", "a"], ["*/*", "a/b/c"], ["*.*", "ab"], ["a?", "ab"], ["*[ab]*", "a"], ["*{a,b}*", "a"],
	]
	not match.pattern(wanted, text)
}

test_a_selector_needs_every_field_and_every_target if {
	session := {"project": "shop", "agent": "dev-1", "role": "developer"}
	part := {"action": "git.push", "targets": ["origin/a", "fork/b"]}
	match.selects({}, part, session)
	match.selects({"actions": ["git.*"], "targets": ["origin/*", "fork/*"], "agents": ["dev-*"]}, part, session)
	not match.selects({"actions": ["git.*"], "roles": ["reviewer"]}, part, session)
	not match.selects({"targets": ["origin/*"]}, part, session)
	not match.selects({"targets": ["**"]}, {"action": "git.push", "targets": []}, session)
}
