import { digestOf } from "../../src/model/digest.ts";
import { toOperation } from "../../src/model/operation.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { partsOf } from "../../src/shell/parts.ts";

/** Holds `VERSION.json.gz` for each released reader: the corpus as it then was, with the digest of each command's parts. */
export const RELEASED = packagePath("test/shell/released");

export const readingOf = (command) =>
  digestOf(partsOf(toOperation({ action: "shell.exec", params: { command } }), { workspace: "/home/dev/shop" }));
