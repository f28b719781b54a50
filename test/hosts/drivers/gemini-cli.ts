import { expect } from "vitest";
import { writeFiles } from "../../support/policy.ts";
import type { Driver } from "../driver.ts";
import { installed, isolated } from "../real-hosts.ts";

export const PROGRAM = installed("@google/gemini-cli/bundle/gemini.js");

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: "gemini-api-key" } },
  model: { name: "gemini-2.5-pro" },
  tools: { useRipgrep: false },
};

export const driver: Driver = {
  name: "gemini-cli",
  prepare(home, modelUrl) {
    writeFiles(home, {
      ".gemini/settings.json": `// Gemini CLI takes comments.\n${JSON.stringify(SETTINGS, null, 2)}\n`,
      ".gemini/trustedFolders.json": JSON.stringify({ [home]: "TRUST_FOLDER" }),
    });
    return { ...isolated(home, modelUrl), GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_NO_RELAUNCH: "true" };
  },
  logIn(_home, { user }, env) {
    env.GEMINI_API_KEY = `made-up-key-of-${user}`;
  },
  account: () => ({ provider: "google", id: expect.stringMatching(/^api-key:/) }),
  // The host's own prompts are out of the way, so that only the hook can stop a tool.
  command: (prompt, resume) => [
    process.execPath,
    PROGRAM,
    "--approval-mode",
    "yolo",
    "--prompt",
    prompt,
    ...(resume ? ["--resume", "latest"] : []),
  ],
  hooksFile: ".gemini/settings.json",
  shell: (command) => ({ name: "run_shell_command", input: { command, description: `Step ${Math.random()}` } }),
  write: (path) => ({ name: "write_file", input: { file_path: path, content: "text\n" } }),
};
