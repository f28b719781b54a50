import { join } from "node:path";
import { groupedHooks } from "../../install/grouped-hooks.ts";
import { type Format, readHooksFile } from "../../install/hooks-file.ts";
import { type Diagnosis, HOST_TIMEOUT_SECONDS, type Setup, type Site } from "../host.ts";
import { HIDDEN_VARIABLES } from "./identity.ts";
import {
  HOOKS_FILE,
  MANAGED_DIRECTORY,
  MANAGED_FILE,
  PROJECT_SETTINGS,
  projectFiles,
  settingsDirectory,
} from "./own-files.ts";

const FORMAT: Format = { isFlat: true, required: { version: 1 } };

/** It obeys the switch in these too. */
const BORROWED = [".claude/settings.local.json", ".claude/settings.json"];

const MANAGED_SETTINGS = join(MANAGED_DIRECTORY, "managed-settings.json");

export const setup: Setup = groupedHooks({
  file: HOOKS_FILE,
  format: FORMAT,
  dialect: {
    gateEvent: "preToolUse",
    perSecond: 1,
    handlerFor: (isGate, { gate, observer }) =>
      isGate
        ? { type: "command", command: gate, timeout: HOST_TIMEOUT_SECONDS }
        : { type: "command", command: observer, timeout: 30 },
  },
  events: ["sessionStart", "preToolUse", "postToolUse", "postToolUseFailure"],
  nextStep: "Restart Copilot CLI to gate it.",
  check,
  managed: {
    file: MANAGED_FILE,
    darwin: MANAGED_DIRECTORY,
    linux: MANAGED_DIRECTORY,
    write: (hooks) => `${JSON.stringify({ ...FORMAT.required, hooks }, null, 2)}\n`,
    read: () => [readHooksFile(join(MANAGED_DIRECTORY, MANAGED_FILE)).hooks],
  },
});

function* check({ host, directory, env }: Site): Generator<Diagnosis> {
  const hidden = HIDDEN_VARIABLES.find((name) => env[name]);
  if (hidden) yield ["warning", `Copilot CLI hides ${hidden} from hooks, which then attest its login or no account.`];
  if (setup.installedByAdmin(host, env).length > 0) return;

  const personal = [HOOKS_FILE, "settings.json"].map((name) => join(settingsDirectory(env), name));
  for (const path of [...personal, ...projectFiles(directory, [...PROJECT_SETTINGS, ...BORROWED])]) {
    const { disableAllHooks, disabledHooks } = readHooksFile(path, { allowsComments: true }).settings;
    if (disableAllHooks === true) {
      yield ["problem", `${path} sets disableAllHooks, so nothing is gated. Remove that setting.`];
    }
    if (Array.isArray(disabledHooks) && disabledHooks.length > 0) {
      yield ["warning", `${path} lists disabledHooks by a hash. Check with /env in Copilot CLI that ours is not one.`];
    }
  }
  const { settings } = readHooksFile(MANAGED_SETTINGS);
  for (const name of ["allowManagedHooksOnly", "strictPluginOnlyCustomization"]) {
    const value = settings[name];
    if (value !== true && !(Array.isArray(value) && value.includes("hooks"))) continue;
    const remedy = "Ask its owner to distribute what throughline install --managed writes.";
    yield ["problem", `${MANAGED_SETTINGS} sets ${name}, so nothing is gated. ${remedy}`];
  }
}
