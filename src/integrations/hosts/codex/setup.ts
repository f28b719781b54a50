import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { messageOf } from "../../../model/errors.ts";
import type { JsonObject } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { groupedHooks } from "../../install/grouped-hooks.ts";
import { isOurs } from "../../install/hooks-file.ts";
import type { Diagnosis, Setup, Site } from "../host.ts";
import { listCodexHooks } from "./hooks.ts";

const [MANAGED_DIRECTORY, MANAGED_FILE] = ["/etc/codex", "requirements.toml"];

export const setup: Setup = groupedHooks({
  file: "hooks.json",
  events: ["SessionStart", "PreToolUse", "PostToolUse"],
  nextStep: "Codex skips new hooks until you trust them: start it and run /hooks.",
  check,
  managed: {
    file: MANAGED_FILE,
    darwin: MANAGED_DIRECTORY,
    linux: MANAGED_DIRECTORY,
    // Older versions skip these hooks unless managed_dir is a directory that exists.
    write: (hooks) => stringify({ features: { hooks: true }, hooks: { managed_dir: MANAGED_DIRECTORY, ...hooks } }),
    read: () => [{ ...(parse(readText(join(MANAGED_DIRECTORY, MANAGED_FILE)) ?? "").hooks as JsonObject) }],
  },
});

async function* check(site: Site): AsyncGenerator<Diagnosis> {
  const { host, directory, env } = site;
  if (setup.installed(site).length === 0) return;
  let listed: JsonObject[];
  try {
    listed = (await listCodexHooks(directory, env)).filter((hook) => isOurs(hook, host));
  } catch (error) {
    const doubt = `Could not ask Codex whether it trusts the hooks (${messageOf(error)}).`;
    yield ["warning", `${doubt} Check with /hooks in Codex.`];
    return;
  }
  if (listed.length === 0) {
    yield [
      "problem",
      "Codex does not load the hooks, so nothing is gated. Look for `hooks = false` in its config.toml.",
    ];
  } else if (listed.some(({ enabled, trustStatus }) => !enabled || !/^(trusted|managed)$/.test(String(trustStatus)))) {
    yield ["problem", "Codex skips the hooks until you trust and enable them. Start Codex and run /hooks."];
  } else {
    yield ["ok", "Codex trusts the hooks."];
  }
}
