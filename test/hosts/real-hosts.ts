import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { askCodex, listCodexHooks } from "../../src/integrations/hosts/codex/hooks.ts";
import { logInToClaude, logInToCodex } from "../support/host-accounts.ts";

export const installed = (path: string) => fileURLToPath(new URL(`node_modules/${path}`, import.meta.url));

/** All that a host inherits. Its proxy is the scripted model, so that no other address can be reached. */
export function isolated(home: string, modelUrl: string) {
  mkdirSync(join(home, "tmp"), { recursive: true });
  return {
    HOME: home,
    TMPDIR: join(home, "tmp"),
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin:${installed(".bin")}`,
    SHELL: "/bin/bash",
    GIT_CONFIG_NOSYSTEM: "1",
    HTTP_PROXY: modelUrl,
    HTTPS_PROXY: modelUrl,
    NO_PROXY: "127.0.0.1",
  };
}

export const claudeCode = {
  name: "claude-code",
  // The package's own launcher for an install that ran no scripts.
  program: installed("@anthropic-ai/claude-code/cli-wrapper.cjs"),
  logIn: logInToClaude,
  prepare: (home: string, modelUrl: string): Record<string, string> => ({
    ...isolated(home, modelUrl),
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    ENABLE_CLAUDEAI_MCP_SERVERS: "false",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_TELEMETRY: "1",
  }),
  // The host's own prompts are out of the way, so that only the hook can stop a tool.
  args: (prompt: string, resume: boolean) => [
    ...["--print", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,Agent"],
    ...(resume ? ["--continue"] : []),
  ],
  trustHooks: async () => {},
  shell: (command: string) => ({ name: "Bash", input: { command, description: `Step ${Math.random()}` } }),
  write: (path: string) => ({ name: "Write", input: { file_path: path, content: "text\n" } }),
  delegate: (prompt: string) => [
    {
      name: "Agent",
      input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false },
    },
  ],
};

export const codex = {
  name: "codex",
  program: installed("@openai/codex/bin/codex.js"),
  logIn: logInToCodex,
  prepare(home: string, modelUrl: string): Record<string, string> {
    mkdirSync(join(home, ".codex"), { recursive: true });
    writeFileSync(
      join(home, ".codex/config.toml"),
      `model = "gpt-5.5"
model_provider = "scripted"
chatgpt_base_url = "${modelUrl}/backend-api/"
cli_auth_credentials_store = "file"
check_for_update_on_startup = false
# The host's own prompts and sandbox are out of the way, so that only the hook can stop a tool.
approval_policy = "never"
sandbox_mode = "danger-full-access"

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
wire_api = "responses"
requires_openai_auth = true

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
metrics_exporter = "none"

[features]
apps = false
plugins = false
`,
    );
    return isolated(home, modelUrl);
  },
  args: (prompt: string, resume: boolean) => ["exec", ...(resume ? ["resume", "--last"] : []), prompt],
  /** What a person does with /hooks, through the app server's API, in the temporary home. */
  async trustHooks(cwd: string, env: Record<string, string>) {
    const hooks = await listCodexHooks(cwd, env);
    const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
    await askCodex(
      "config/batchWrite",
      { edits: [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }] },
      cwd,
      env,
    );
  },
  shell: (cmd: string) => ({ name: "exec_command", input: { cmd, yield_time_ms: 30_000 } }),
  write: (path: string) => ({
    name: "apply_patch",
    input: `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\n`,
  }),
  delegate: (message: string) => [
    { name: "spawn_agent", namespace: "multi_agent_v1", input: { message } },
    (result: string) => ({
      name: "wait_agent",
      namespace: "multi_agent_v1",
      input: { targets: [JSON.parse(result).agent_id] },
    }),
  ],
};
