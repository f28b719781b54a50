import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { optionalText } from "../../hooks/payload.ts";
import { groupedHooks } from "../../install/grouped-hooks.ts";
import { type HooksFile, readHooksFile } from "../../install/hooks-file.ts";
import type { Diagnosis, Setup, Site } from "../host.ts";
import { isOn, settingsDirectory, settingsFiles } from "./identity.ts";
import { MANAGED_DIRECTORY, REMOTE_SETTINGS } from "./own-files.ts";

const SKILL_EVENT = "PreSkillShellCommand";

/** The first release that has that event. An earlier one complains of it at every start. */
const SKILL_EVENT_SINCE = "2.1.332";

/** Under each of these, it loads no hook from a person's settings. */
const MODES = ["CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_RESTRICTED"];

export const setup: Setup = groupedHooks({
  file: "settings.json",
  filesRead: settingsFiles,
  format: { allowsBom: true },
  events: ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"],
  otherGates: (env) => (lacksSkillEvent(env) ? [] : [SKILL_EVENT]),
  nextStep: "Restart Claude Code to gate it.",
  check,
  managed: {
    // A file of its own, which Claude Code merges with whatever else the company has set.
    file: "managed-settings.d/50-throughline.json",
    darwin: "/Library/Application Support/ClaudeCode",
    linux: "/etc/claude-code",
    write: (hooks) => `${JSON.stringify({ hooks }, null, 2)}\n`,
    read: (env) => managedFiles(env).map((path) => readHooksFile(path).hooks),
  },
});

/** The one that wins comes first. */
function managedFiles(env: NodeJS.ProcessEnv): string[] {
  const dropIns = join(MANAGED_DIRECTORY, "managed-settings.d");
  const names = existsSync(dropIns) ? readdirSync(dropIns).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return [
    join(settingsDirectory(env), REMOTE_SETTINGS),
    ...names
      .toSorted()
      .reverse()
      .map((name) => join(dropIns, name)),
    join(MANAGED_DIRECTORY, "managed-settings.json"),
  ];
}

/** False where there is no `claude` to ask, as with only the desktop app or an editor's copy. */
function lacksSkillEvent(env: NodeJS.ProcessEnv): boolean {
  const { stdout } = spawnSync("claude", ["--version"], { env, encoding: "utf8", timeout: 10_000 });
  const version = /^\d+\.\d+\.\d+/.exec(stdout ?? "")?.[0];
  return version !== undefined && version.localeCompare(SKILL_EVENT_SINCE, "en", { numeric: true }) < 0;
}

function* check({ host, directory, env }: Site): Generator<Diagnosis> {
  const managed = managedFiles(env).map((path) => readHooksFile(path));
  const personal = readHooksFile(join(settingsDirectory(env), "settings.json"));
  const deciding = (files: HooksFile[], name: string): HooksFile | undefined =>
    files.find(({ settings }) => settings[name] !== undefined);
  const isManaged = setup.installedByAdmin(host, env).length > 0;

  const files = isManaged ? [] : settingsFiles(directory, env).map((path) => readHooksFile(path));
  for (const off of [deciding(managed, "disableAllHooks"), deciding(files, "disableAllHooks")]) {
    if (off?.settings.disableAllHooks !== true) continue;
    yield ["problem", `${off.path} sets disableAllHooks, so nothing is gated. Remove that setting.`];
  }
  for (const name of isManaged ? [] : ["allowManagedHooksOnly", "strictPluginOnlyCustomization"]) {
    const file = deciding(managed, name);
    const value = file?.settings[name];
    if (value !== true && !(Array.isArray(value) && value.includes("hooks"))) continue;
    const remedy = "Ask its owner to distribute what throughline install --managed writes.";
    yield ["problem", `${file?.path} sets ${name}, so nothing is gated. ${remedy}`];
  }
  for (const name of isManaged ? ["CLAUDE_CODE_SIMPLE"] : MODES) {
    const file = [...managed, personal].find(({ settings }) => isOn(optionalText(settings.env, name)));
    if (!isOn(env[name]) && file === undefined) continue;
    yield ["problem", `${name} is set in ${file?.path ?? "the environment"}, so nothing is gated. Unset it.`];
  }
  if (lacksSkillEvent(env)) {
    yield ["warning", `Before ${SKILL_EVENT_SINCE}, a skill's shell commands run unasked. Update, then install again.`];
  }
  if (env.CLAUDE_CODE_OAUTH_TOKEN) {
    const effect = "which then attest the saved login or no account";
    yield ["warning", `Claude Code hides CLAUDE_CODE_OAUTH_TOKEN from hooks, ${effect}.`];
  }
}
