rules:
  idiomatic:
    # Every package starts with `throughline`, which the folders under policies/ do not repeat.
    directory-package-mismatch:
      level: ignore
    # The build names the entry points, so that a team's policy and the built-in one cannot differ in them.
    no-defined-entrypoint:
      level: ignore
  imports:
    # The settings are data that the server supplies at run time. `opa check --schema` checks references to them.
    unresolved-reference:
      except-paths:
        - data.settings
        - data.settings.**
  performance:
    # A test's helper is test context too.
    with-outside-test-context:
      ignore:
        files: ["*_test.rego"]
  style:
    # Functions read the one input and the settings directly. Passing them along costs time in WASM.
    external-reference:
      level: ignore
    # An interpolated message cannot be continued on the next line.
    line-length:
      max-line-length: 140
