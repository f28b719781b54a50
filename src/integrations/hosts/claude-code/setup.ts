import { groupedHooks } from "../../install/grouped-hooks.ts";
import { readHooksFile } from "../../install/hooks-file.ts";
import type { Diagnosis, Setup, Site } from "../host.ts";
import { settingsFiles } from "./identity.ts";

export const setup: Setup = groupedHooks({
  file: "settings.json",
  filesRead: settingsFiles,
  events: ["SessionStart", "PreToolUse", "PostToolUse", "PostToolUseFailure"],
  nextStep: "Restart Claude Code to gate it.",
  check,
});

function* check({ directory, env }: Site): Generator<Diagnosis> {
  const files = settingsFiles(directory, env).map(readHooksFile);
  const deciding = files.find(({ settings }) => settings.disableAllHooks !== undefined);
  if (deciding?.settings.disableAllHooks === true) {
    yield ["problem", `${deciding.path} sets disableAllHooks, so nothing is gated. Remove that setting.`];
  }
  if (env.CLAUDE_CODE_OAUTH_TOKEN) {
    const effect = "which then attest the saved login or no account";
    yield ["warning", `Claude Code hides CLAUDE_CODE_OAUTH_TOKEN from hooks, ${effect}.`];
  }
}
