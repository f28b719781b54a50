import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Driver } from "../driver.ts";
import { installed, isolated } from "../real-hosts.ts";

// The package's own command is put in place by a script, and no script is run.
const DIRECTORY = installed(`opencode-${process.platform}-${process.arch}/bin`);

export const driver: Driver = {
  name: "opencode",
  prepare(home, modelUrl) {
    const settings = join(home, ".config/opencode");
    const options = { baseURL: `${modelUrl}/v1` };
    // It fetches its types for plugins from npm, unless they seem to be installed.
    mkdirSync(join(settings, "node_modules"), { recursive: true });
    const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
    writeFileSync(join(settings, "package-lock.json"), JSON.stringify(lock));
    writeFileSync(
      join(settings, "opencode.json"),
      JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options }, openai: { options: { ...options, apiKey: "made-up" } } },
        permission: "allow",
        share: "disabled",
      }),
    );
    const env = isolated(home, modelUrl);
    return {
      ...env,
      PATH: `${DIRECTORY}:${env.PATH}`,
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    };
  },
  logIn(home, { user }) {
    const data = join(home, ".local/share/opencode");
    mkdirSync(data, { recursive: true });
    writeFileSync(join(data, "auth.json"), JSON.stringify({ anthropic: { type: "api", key: `made-up-${user}` } }));
  },
  account: () => ({ provider: "opencode", id: expect.stringMatching(/^anthropic:[\da-f]{32}$/) }),
  command: (prompt, resume) => [join(DIRECTORY, "opencode"), "run", ...(resume ? ["--continue"] : []), prompt],
  hooksFile: ".config/opencode/plugins/throughline.js",
  showsLink: true,
  shell: (command) => ({ name: "bash", input: { command } }),
  write: (filePath) => ({ name: "write", input: { filePath, content: "text\n" } }),
  delegate: (prompt) => [{ name: "task", input: { description: "Help", prompt, subagent_type: "general" } }],
};
