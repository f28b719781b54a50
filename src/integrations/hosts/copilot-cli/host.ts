import { join } from "node:path";
import type { JsonObject } from "../../../model/json.ts";
import { readText } from "../../hooks/local-files.ts";
import { optionalText, type ToolCall } from "../../hooks/payload.ts";
import type { Borrower, Host } from "../host.ts";
import { identity } from "./identity.ts";
import { HOOKS_FILE, MANAGED_DIRECTORY, MANAGED_FILE, ownFiles, settingsDirectory } from "./own-files.ts";
import { protocol } from "./protocol.ts";
import { terminal } from "./terminal.ts";
import { builtIn } from "./tools.ts";
import { forkedFrom, transcripts } from "./transcripts.ts";

/** It runs the hooks in a project's .claude/settings.json, with payloads of that form and a time added. */
const borrower: Borrower = {
  isCaller: (fields, env) =>
    env.COPILOT_PROJECT_DIR !== undefined &&
    typeof fields.timestamp === "string" &&
    /^(SessionStart|PreToolUse|PostToolUse(Failure)?)$/.test(optionalText(fields, "hook_event_name") ?? ""),
  hasOwnHook: (_fields, env) =>
    [join(settingsDirectory(env), HOOKS_FILE), join(MANAGED_DIRECTORY, MANAGED_FILE)].some((file) =>
      readText(file)?.includes(" hook copilot-cli"),
    ),
};

export const host: Host = {
  ...protocol,
  name: "copilot-cli",
  title: "Copilot CLI",
  provider: "github",
  settingsDirectory,
  ownFiles,
  // Each command has a new shell, so only the person changes the directory.
  startDirectory: ({ cwd }) => cwd,
  identity,
  builtIn,
  startsWork: ["skill", "write_agent"],
  resultOf,
  terminal,
  transcripts,
  forkedFrom,
  borrower,
  loadSetup: () => import("./setup.ts"),
};

function resultOf({ name, input, output }: ToolCall, fields: JsonObject): ReturnType<Host["resultOf"]> {
  if (output === undefined) return { result: "FAILED", error: optionalText(fields, "error") };
  if (name !== "bash") {
    return { result: name === "task" && optionalText(input, "mode") === "background" ? "UNKNOWN" : "SUCCEEDED" };
  }
  // The host adds this line after the command's own output. One that is still running has another.
  const code = /completed with exit code (-?\d+)>$/.exec(optionalText(output, "textResultForLlm") ?? "")?.[1];
  return { result: code === undefined ? "UNKNOWN" : code === "0" ? "SUCCEEDED" : "FAILED" };
}
