package throughline.operations.files_test

import data.throughline.operations.files

test_kinds_by_name[path] if {
	some path, expected in {
		"src/cart.ts": set(),
		"api/.ENV.local": {"secret"},
		".env.example": {"ordinary"},
		"certs/site.pem": {"secret"},
		".git/config": {"sensitive"},
		"dist/.env": {"disposable", "secret"},
	}
	files.kinds == {0: expected} with input.parts as [{"targets": [$"/w/{path}"], "file": {"relative": path}}]
}

test_kinds_by_wildcard[pattern] if {
	some pattern, expected in {"*": set(), "*.json": set(), "id_*": {"secret"}, ".env.l*": {"secret"}, "di*": set()}
	part := {"targets": [$"/w/{pattern}"], "file": {"relative": pattern, "glob": pattern}}
	files.kinds == {0: expected} with input.parts as [part]
}

test_a_directory_may_reach_what_lies_below_it if {
	part := {"targets": ["/w/data"], "file": {"relative": "data", "tree": true}}
	files.may_reach("data/ledger/**", part)
	files.may_reach("/w/data/*.csv", part)
	not files.may_reach("database/**", part)
	not files.may_reach("/data/**", part)
}

test_a_wildcard_reaches_only_names_that_could_fit if {
	part := {"targets": ["/w/*.ts"], "file": {"relative": "*.ts", "glob": "*.ts"}}
	files.may_reach("schema.ts", part)
	not files.may_reach("**/*.lock", part)
}
