import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Driver } from "../driver.ts";
import { installed, isolated } from "../real-hosts.ts";

export const COPILOT = [process.execPath, installed("@github/copilot/npm-loader.js")];

export const driver: Driver = {
  name: "copilot-cli",
  prepare: (home, modelUrl) => ({
    ...isolated(home, modelUrl),
    // It unpacks itself there, once for all the homes.
    XDG_CACHE_HOME: installed(".cache"),
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_BASE_URL: modelUrl,
    COPILOT_PROVIDER_API_KEY: "made-up",
    COPILOT_MODEL: "claude-sonnet-4.5",
  }),
  logIn(home, { user }) {
    mkdirSync(join(home, ".copilot"), { recursive: true });
    const login = { host: "https://github.com", login: user };
    const state = { lastLoggedInUser: login, loggedInUsers: [login], trustedFolders: [home] };
    writeFileSync(join(home, ".copilot/config.json"), JSON.stringify(state));
  },
  account: ({ user }) => ({ provider: "github", id: user, organization: "https://github.com" }),
  command: (prompt, resume) => [...COPILOT, "--allow-all", ...(resume ? ["--continue"] : []), "--prompt", prompt],
  hooksFile: ".copilot/hooks/throughline.json",
  showsLink: true,
  shell: (command) => ({ name: "bash", input: { command, description: `Step ${Math.random()}` } }),
  write: (path) => ({ name: "create", input: { path, file_text: "text\n" } }),
  delegate: (prompt) => [
    {
      name: "task",
      input: { name: "helper", description: "Help", prompt, agent_type: "general-purpose", mode: "sync" },
    },
  ],
};
