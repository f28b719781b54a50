import type { JsonObject } from "../../model/json.ts";
import type { OperationInput } from "../../model/operation.ts";
import { fileTargets } from "./file-targets.ts";

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): ?(.+)$/s;

/** What a call of `apply_patch` does. Undefined if it names no file. */
export function patchOperation(patch: string, cwd: string): OperationInput | undefined {
  const [written, deleted] = [new Set<string>(), new Set<string>()];
  for (const line of patch.split("\n")) {
    // Rust takes U+0085 for a space and JavaScript does not, and only some hosts trim the start of a path.
    const headers = [line, line.replaceAll("\u0085", " ")].map((each) => HEADER.exec(each.trim()));
    for (const [, verb, path = ""] of headers.filter((header) => header !== null)) {
      const targets = [...new Set([path, path.trim()])].flatMap((each) => fileTargets(each, cwd));
      for (const target of targets) (verb === "Delete File" ? deleted : written).add(target);
    }
  }
  if (written.size === 0) return deleted.size === 0 ? undefined : { action: "fs.delete", targets: [...deleted] };
  const deletes: JsonObject = deleted.size === 0 ? {} : { deletes: [...deleted] };
  return { action: "fs.write", targets: [...new Set([...written, ...deleted])], params: { patch, ...deletes } };
}
