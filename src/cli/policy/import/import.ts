import { existsSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument, stringify } from "yaml";
import { z } from "zod";
import { SetupError } from "../../../model/errors.ts";
import { readProject, SETTINGS_FILE } from "../../../policy/authoring/read.ts";
import { checkData, parseData, readTextFile } from "../../../policy/data-file.ts";
import { parseSettings } from "../../../policy/settings.ts";
import { redact } from "../../../redact/redact.ts";
import { resolveWorkspace } from "../../../shell/paths.ts";
import { type JsonOptions, note, printJson, say } from "../../terminal/print.ts";
import { counted } from "../words.ts";
import { EFFECTS } from "./carried.ts";
import { carryEntry } from "./entries.ts";

type Remark = { file: string; list: string; entry: string; reason: string };

type Imported = { rules: Record<string, object>; outside: Record<string, string>; left: Remark[]; notes: Remark[] };

const entries = z.array(z.string()).optional();

const fileSchema = z.looseObject({
  permissions: z
    .looseObject({ allow: entries, ask: entries, deny: entries, additionalDirectories: entries })
    .optional(),
});

export function importPermissions(given: string[], { into, json }: JsonOptions & { into?: string }): void {
  const own = resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"));
  const project = resolve(".claude") === own ? [] : [".claude/settings.json"];
  const usual = [...project, ".claude/settings.local.json", join(own, "settings.json")];
  const files = given.length > 0 ? given : usual.filter((file) => existsSync(file));
  if (files.length === 0) throw new SetupError(`There is none of ${usual.join(", ")}. Name the file to import.`);

  const imported: Imported = { rules: {}, outside: {}, left: [], notes: [] };
  for (const file of files) readPermissions(file, dirname(resolve(file)) === own, imported);
  const { rules, outside, left, notes } = imported;
  const settings = { operations: { rules, ...(Object.keys(outside).length > 0 && { files: { outside } }) } };
  const text = stringify(settings, { aliasDuplicateObjects: false });
  parseSettings(text, "The imported settings");
  if (into !== undefined) addTo(into, imported);
  if (json) {
    printJson({ files, settings, left, notes });
    return;
  }

  if (into === undefined) for (const line of text.trimEnd().split("\n")) say(line);
  report("Not carried over:", left);
  report("Carried over, with a difference:", notes);
  const where = into === undefined ? "" : ` into ${join(into, SETTINGS_FILE)}`;
  const count = Object.keys({ ...rules, ...outside }).length;
  note(`Imported ${counted(count, "permission")} from ${files.join(", ")}${where}, and left ${left.length}.`);
}

function readPermissions(file: string, isUsers: boolean, { rules, outside, left, notes }: Imported): void {
  const text = readTextFile(file);
  const { permissions = {}, ...rest } = checkData(fileSchema, parseData(text, file), file, text);
  const remark = (list: string, entry: string, reason: string): Remark => ({
    file,
    list,
    entry: redact(entry).value,
    reason,
  });
  const { allow: _allow, ask: _ask, deny: _deny, additionalDirectories = [], ...modes } = permissions;

  for (const effect of EFFECTS) {
    if (effect in rest) left.push(remark(effect, "", "it is outside `permissions`, where Claude Code ignores it too"));
    for (const entry of permissions[effect] ?? []) {
      const carried = carryEntry(effect, entry.trim(), isUsers ? `${dirname(resolve(file))}/` : "");
      if ("reason" in carried) left.push(remark(effect, entry, carried.reason));
      else {
        const [name, rule] = [`${effect} ${entry.trim()}`, { effect, ...carried.selector }];
        // A path with one leading slash means another place in each file.
        rules[isDeepStrictEqual(rules[name] ?? rule, rule) ? name : `${name} in ${file}`] = rule;
        if (carried.note) notes.push(remark(effect, entry, carried.note));
      }
    }
  }
  for (const entry of additionalDirectories) {
    const path = resolveWorkspace(entry.startsWith("~") ? entry : resolve(dirname(resolve(file)), "..", entry));
    if (path === null)
      left.push(remark("additionalDirectories", entry, "it would open a whole home directory, or more"));
    else outside[`${path}/**`] = "write";
  }
  for (const [key, value] of Object.entries(modes))
    left.push(remark(key, JSON.stringify(value), "it sets how Claude Code prompts, and stays there"));
}

/** Keeps the file's comments and order. */
export function addTo(directory: string, { rules, outside }: Pick<Imported, "rules" | "outside">): void {
  const path = join(directory, SETTINGS_FILE);
  const document = parseDocument(readProject(directory).settingsText);
  const set = (table: string[], values: object): void => {
    for (const [key, value] of Object.entries(values)) {
      for (const length of table.keys()) {
        const above = table.slice(0, length + 1);
        if (!document.getIn(above)) document.setIn(above, document.createNode({}));
      }
      document.setIn([...table, key], document.createNode(value));
    }
  };
  document.contents ??= document.createNode({}) as never;
  set(["operations", "rules"], rules);
  set(["operations", "files", "outside"], outside);
  const text = document.toString();
  parseSettings(text, path);
  writeFileSync(path, text);
}

function report(title: string, remarks: Remark[]): void {
  if (remarks.length > 0) note(title);
  for (const { list, entry, reason } of remarks) note(`  ${`${list} ${entry}`.trim()}: ${reason}.`);
}
