import { isJsonObject } from "../../../model/json.ts";
import { readJsonObject } from "../../hooks/local-files.ts";
import { optionalText } from "../../hooks/payload.ts";
import type { Terminal } from "../host.ts";
import { settingsFiles } from "./identity.ts";

const PROMPTING_MODES = new Set(["default", "acceptEdits", "plan"]);

/** Earlier versions are reported to run the tool unasked in these. The version below was seen to prompt. */
const UNATTENDED_MODES = new Set(["auto", "bypassPermissions", "dontAsk"]);
const PROMPTS_IN_EVERY_MODE = "2-1-358";

export const terminal: Terminal = {
  reachesPerson({ fields }, start, env) {
    // A skill's command has no result, which alone would show a yes.
    if (fields.hook_event_name !== "PreToolUse") return false;
    // With --print nobody is asked, and under the SDK or an editor it is a program that answers.
    if (env.CLAUDE_CODE_ENTRYPOINT !== "cli" || env.CLAUDE_CODE_SESSION_ATTENDED !== "1") return false;
    const mode = optionalText(fields, "permission_mode") ?? "";
    const version = /^claude-code_(\d+-\d+-\d+)/.exec(env.AI_AGENT ?? "")?.[1] ?? "0";
    const isRecent = version.localeCompare(PROMPTS_IN_EVERY_MODE, "en", { numeric: true }) >= 0;
    const prompts = PROMPTING_MODES.has(mode) || (isRecent && UNATTENDED_MODES.has(mode));
    return prompts && !settingsFiles(start, env).some(answersPrompts);
  },

  // A no fires no event. An interruption does not say whether the tool had started.
  saidYes: ({ fields }) => fields.is_interrupt !== true,
};

/** A PermissionRequest hook can say yes in the person's place. */
function answersPrompts(path: string): boolean {
  const hooks = readJsonObject(path)?.hooks;
  return isJsonObject(hooks) && Array.isArray(hooks.PermissionRequest) && hooks.PermissionRequest.length > 0;
}
