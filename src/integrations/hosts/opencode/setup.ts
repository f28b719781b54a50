import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SetupError } from "../../../model/errors.ts";
import { packagePath } from "../../../model/package-root.ts";
import { readText } from "../../hooks/local-files.ts";
import { checkProgram } from "../../install/launcher.ts";
import { type Diagnosis, HOST_TIMEOUT_SECONDS, type HookCommands, type Setup, type Site } from "../host.ts";
import { MANAGED, MANAGED_DIRECTORY, settingsDirectory } from "./own-files.ts";

type Commands = Omit<HookCommands, "waits">;

type Plugin = { path: string; text: string; commands: Commands };

const FILE = "throughline.js";

export const setup: Setup = {
  nextStep: "Restart opencode to gate it.",
  edit(_host, env, commands) {
    const path = personalFile(env);
    const before = readText(path);
    const isForeign = Boolean(before?.trim()) && pluginAt(path).length === 0;
    if (isForeign && commands) throw new SetupError(`${path} was not written by Throughline. Rename or remove it.`);
    const after = commands ? pluginText(commands) : isForeign ? before : "";
    return { path, exists: before !== undefined, before: before ?? "", after: after ?? "" };
  },
  installed: ({ env }) => plugins(env).map(gateOf),
  installedByAdmin: () => managedPlugin().map(gateOf),
  checks: [check],
  managed: {
    ...MANAGED,
    file: FILE,
    text: pluginText,
    // It looks for no plugins in that directory, so its settings there must name this one.
    others: { "opencode.json": `${JSON.stringify({ plugin: [`./${FILE}`] }, null, 2)}\n` },
  },
};

function personalFile(env: NodeJS.ProcessEnv): string {
  return join(settingsDirectory(env), "plugins", FILE);
}

function pluginText({ gate, observer, recorder, closer }: Commands): string {
  const code = readFileSync(packagePath("dist/src/integrations/hosts/opencode/plugin.js"), "utf8");
  return `const HOOK = ${JSON.stringify({ gate, observer, recorder, closer, timeoutMs: HOST_TIMEOUT_SECONDS * 1000 })};\n${code}`;
}

function pluginAt(path: string): Plugin[] {
  const text = readText(path) ?? "";
  const commands = /^const HOOK = (\{"gate":.*\});$/m.exec(text)?.[1];
  return commands === undefined ? [] : [{ path, text, commands: JSON.parse(commands) }];
}

function managedPlugin(): Plugin[] {
  const settings = ["opencode.json", "opencode.jsonc"].map((name) => readText(join(MANAGED_DIRECTORY, name)));
  return settings.some((text) => text?.includes(FILE)) ? pluginAt(join(MANAGED_DIRECTORY, FILE)) : [];
}

function plugins(env: NodeJS.ProcessEnv): Plugin[] {
  return [...managedPlugin(), ...pluginAt(personalFile(env))];
}

function gateOf({ commands }: Plugin): { command: string; isGate: boolean } {
  return { command: commands.gate, isGate: true };
}

function check({ env }: Site): Diagnosis[] {
  const remedy = "Run throughline install opencode.";
  const [plugin, second] = plugins(env);
  if (!plugin) return [["problem", `There is no plugin at ${personalFile(env)}, so nothing is gated. ${remedy}`]];
  const faults: (Diagnosis | false)[] = [
    second !== undefined && ["problem", "The plugin is set up twice, and one approval cannot serve both. Remove one."],
    checkProgram(plugin.commands.gate, remedy, env),
    plugin.text !== pluginText(plugin.commands) && [
      "warning",
      `${plugin.path} was edited, or is of another version. ${remedy}`,
    ],
    /^(1|true|y|yes|on)$/i.test(env.OPENCODE_PURE ?? "") && [
      "problem",
      "OPENCODE_PURE is set, so no plugin is loaded and nothing is gated. Unset it.",
    ],
  ];
  return faults.some(Boolean) ? faults.filter((fault) => fault !== false) : [["ok", "The plugin is in place."]];
}
