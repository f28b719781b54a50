import { dirname, resolve } from "node:path";
import { isJsonObject, type Json, type JsonObject } from "../../../model/json.ts";
import { relativeTo } from "../../../shell/paths.ts";
import { groupedHooks } from "../../install/grouped-hooks.ts";
import { type HooksFile, readHooksFile } from "../../install/hooks-file.ts";
import { realPath } from "../../workplace/repository.ts";
import { type Diagnosis, HOST_TIMEOUT_SECONDS, type HookCommands, type Setup, type Site } from "../host.ts";
import { MANAGED, managedFiles, personalFiles, settingAt, settingsFiles } from "./identity.ts";
import { trustFile } from "./own-files.ts";

/** What Gemini CLI shows as the hook runs, and what `/hooks disable` takes. */
const NAME = "throughline";

const read = (path: string): HooksFile => readHooksFile(path, { allowsComments: true });

export const setup: Setup = groupedHooks({
  file: "settings.json",
  filesRead: personalFiles,
  format: { allowsComments: true },
  dialect: { gateEvent: "BeforeTool", handlerFor, perSecond: 1_000 },
  events: ["SessionStart", "BeforeTool", "AfterTool"],
  nextStep: "Restart Gemini CLI to gate it. It runs hooks only in the folders that you trust.",
  check,
  managed: {
    file: "settings.json",
    ...MANAGED,
    write: (hooks) => `${JSON.stringify({ hooksConfig: { enabled: true }, hooks }, null, 2)}\n`,
    read: (env) => managedFiles(env).map((path) => read(path).hooks),
  },
});

function handlerFor(isGate: boolean, { gate, observer }: HookCommands): JsonObject {
  if (!isGate) return { name: NAME, type: "command", command: observer, timeout: 30_000 };
  // Whatever the exit code, Gemini CLI runs the tool unless the hook has written something.
  const command = gate.replace(/exit 2$/, "{ echo 'The call did not run.' >&2; exit 2; }");
  return { name: NAME, type: "command", command, timeout: HOST_TIMEOUT_SECONDS * 1_000 };
}

function* check(site: Site): Generator<Diagnosis> {
  const { directory, env } = site;
  const files = settingsFiles(directory, env).map(read);
  const deciding = (...names: string[]): { path: string; value: Json | undefined } | undefined =>
    files
      .map(({ path, settings }) => ({ path, value: settingAt(settings, ...names) }))
      .find(({ value }) => value !== undefined);

  const enabled = deciding("hooksConfig", "enabled");
  if (enabled?.value === false) {
    yield ["problem", `${enabled.path} sets hooksConfig.enabled to false, so nothing is gated. Remove that setting.`];
  }
  const names = [NAME, ...setup.installed(site).map(({ command }) => command)];
  for (const { path, settings } of files) {
    const disabled = settingAt(settings, "hooksConfig", "disabled");
    if (!Array.isArray(disabled) || !names.some((name) => disabled.includes(name))) continue;
    yield ["problem", `${path} lists the hook in hooksConfig.disabled, so nothing is gated. Take it off that list.`];
  }

  const sandbox = deciding("tools", "sandbox");
  const variable = env.GEMINI_SANDBOX?.trim().toLowerCase();
  if (isContainer(variable || sandbox?.value)) {
    const cause = `${variable ? "GEMINI_SANDBOX" : sandbox?.path} puts Gemini CLI in a container`;
    yield ["problem", `${cause}, which is not given the hooks, so nothing is gated. Switch that sandbox off.`];
  }

  const isTrusted = trustIn(directory, env, deciding("security", "folderTrust", "enabled")?.value !== false);
  const effect = "In a folder that it does not trust, it runs no hook and nothing is gated.";
  if (isTrusted === false)
    yield ["problem", `Gemini CLI distrusts this folder. ${effect} Change that with /permissions.`];
  if (isTrusted === undefined) yield ["warning", `Gemini CLI will ask whether to trust this folder. ${effect}`];
}

function isContainer(sandbox: Json | undefined): boolean {
  const command = isJsonObject(sandbox) ? sandbox.enabled && (sandbox.command ?? true) : sandbox;
  if (/^(true|1)$/.test(String(command))) return process.platform !== "darwin";
  return Boolean(command) && !/^(false|0|sandbox-exec)$/.test(String(command));
}

/** The environment decides first, and then the longest rule that covers the directory. */
function trustIn(directory: string, env: NodeJS.ProcessEnv, isAsked: boolean): boolean | undefined {
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || !isAsked) return true;
  const [rule] = Object.entries(read(trustFile(env)).settings)
    .filter(([path, level]) => {
      const covered = realPath(resolve(level === "TRUST_PARENT" ? dirname(path) : path));
      return relativeTo(covered, realPath(directory)) !== undefined;
    })
    .sort(([a], [b]) => b.length - a.length);
  return rule && rule[1] !== "DO_NOT_TRUST";
}
