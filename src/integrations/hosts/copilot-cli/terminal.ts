import { isDeepStrictEqual } from "node:util";
import { isJsonObject } from "../../../model/json.ts";
import { optionalText, textIn } from "../../hooks/payload.ts";
import type { Terminal } from "../host.ts";
import { eventsIn } from "./transcripts.ts";

/** In `assisted`, a model answers in the person's place. */
const PROMPTING_MODES = new Set(["manual", "allow-all", "off", "on"]);

export const terminal: Terminal = {
  reachesPerson({ fields }, _start, env) {
    // Only its own screen sets this. With --prompt nobody is asked, and under ACP or the SDK a program answers.
    if (env.COPILOT_LOADER_PID === undefined) return false;
    const transcript = textIn(fields, "transcript_path");
    if (eventsIn(transcript, "session.start").length === 0) return false;
    const [permissions] = eventsIn(transcript, "session.permissions_changed");
    const mode = permissions ? (permissions.mode ?? permissions.allowAllPermissionMode) : "manual";
    return (
      PROMPTING_MODES.has(String(mode)) && eventsIn(transcript, "session.mode_changed")[0]?.newMode !== "autopilot"
    );
  },

  /** Its transcript says who answered the latest prompt for this call. */
  saidYes({ fields }) {
    const transcript = textIn(fields, "transcript_path");
    const asked = eventsIn(transcript, "permission.requested").find(
      ({ permissionRequest: request }) =>
        isJsonObject(request) &&
        request.kind === "hook" &&
        request.toolName === fields.toolName &&
        isDeepStrictEqual(request.toolArgs, fields.toolArgs),
    );
    const answer = asked && eventsIn(transcript, "permission.completed").find((it) => it.requestId === asked.requestId);
    return answer?.decisionSource === "human_response" && optionalText(answer.result, "kind") === "approved";
  },
};
