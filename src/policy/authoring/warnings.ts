// An SDK may send any action, so one that nothing built in sends is no error. It is often a slip, though.
import { join } from "node:path";
import { placeOf } from "../data-file.ts";
import { type Project, SETTINGS_FILE } from "./read.ts";

/** What the shell reader, the hooks and the MCP proxy send. */
export const BUILT_IN_ACTIONS: string[] = [
  ...["fs.read", "fs.write", "fs.delete", "fs.mention"],
  ...["shell.exec", "shell.assign", "shell.expand", "shell.test", "shell.forkbomb"],
  ...["git.push", "git.discard", "net.fetch", "net.send", "net.search", "package.install"],
  ...["agent.spawn", "agent.note", "mcp.call", "tool.call"],
];

/** A line for each action in the settings that looks built in, by the word before its dot, and is not. */
export function unknownActions({ directory, settings, settingsText }: Project): string[] {
  const { operations, approvals, accounts, counters } = settings;
  const selectors = {
    "operations.rules": operations.rules,
    "approvals.terms": approvals.terms,
    "accounts.required": accounts.required,
    counters,
  };
  const named = [
    ...Object.keys(operations.actions).map((action) => ({ action, path: ["operations", "actions", action] })),
    ...Object.entries(selectors).flatMap(([table, entries]) =>
      Object.entries<{ actions?: string[] }>(entries).flatMap(([name, { actions = [] }]) =>
        actions.map((action, index) => ({ action, path: [...table.split("."), name, "actions", index] })),
      ),
    ),
  ];
  return named.flatMap(({ action, path }) => {
    const family = BUILT_IN_ACTIONS.filter(
      (known) => known.split(".")[0] === action.toLowerCase().split(/[.\s_:-]/)[0],
    );
    if (family.length === 0 || family.includes(action) || action.includes("*")) return [];
    const place = placeOf(join(directory, SETTINGS_FILE), settingsText, path);
    return [`${place}: warning: only your own code could send ${action}. Built in are ${family.join(", ")}.`];
  });
}
