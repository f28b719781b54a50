// What an agent waits for one allowed call, in both hooks as they are installed, as a multiple of `node -e 0`.
//   --before DIRECTORY   also time the built release there, with a server of its own
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { cpus, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values } = parseArgs({ options: { before: { type: "string" }, rounds: { type: "string", default: "30" } } });
const [ROUNDS, WARM_UP, TARGET] = [Number(values.rounds), 3, 2];

const COMMANDS = ["cd src && git diff | head -n 40", "grep -rn TODO src | wc -l", "git log --oneline -5", "ls -la src"];
const OUTPUT = "export const price = 1;\n".repeat(200);

const toolUse = (event, cwd, [tool_name, tool_input], tool_use_id, isResult) => ({
  ...{ hook_event_name: event, session_id: "bench", cwd, tool_name, tool_input, tool_use_id },
  ...(isResult && { tool_response: OUTPUT }),
});

/** Each host's settings, its events before and after a tool, its tools, and its payload if that differs. */
const HOSTS = {
  "claude-code": {
    file: ".claude/settings.json",
    events: ["PreToolUse", "PostToolUse"],
    read: (file_path) => ["Read", { file_path }],
    shell: (command) => ["Bash", { command }],
  },
  codex: {
    file: ".codex/hooks.json",
    events: ["PreToolUse", "PostToolUse"],
    read: (path) => ["view_image", { path }],
    shell: (command) => ["Bash", { command }],
  },
  "copilot-cli": {
    file: ".copilot/hooks/throughline.json",
    events: ["preToolUse", "postToolUse"],
    read: (path) => ["view", { path }],
    shell: (command) => ["bash", { command }],
    payload: (_event, cwd, [toolName, toolArgs], _id, isResult) => ({
      ...{ sessionId: "bench", cwd, toolName, toolArgs },
      ...(isResult && { toolResult: { resultType: "success", textResultForLlm: OUTPUT } }),
    }),
  },
  cursor: {
    file: ".cursor/hooks.json",
    events: ["preToolUse", "postToolUse"],
    read: (file_path) => ["Read", { file_path }],
    shell: (command) => ["Shell", { command }],
    payload: (event, cwd, ...rest) => ({
      ...toolUse(event, cwd, ...rest),
      ...{ conversation_id: "bench", workspace_roots: [cwd], cursor_version: "3", user_email: "dev@example.com" },
    }),
  },
  "gemini-cli": {
    file: ".gemini/settings.json",
    events: ["BeforeTool", "AfterTool"],
    read: (file_path) => ["read_file", { file_path }],
    shell: (command) => ["run_shell_command", { command }],
  },
  opencode: {
    file: ".config/opencode/plugins/throughline.js",
    events: ["PreToolUse", "PostToolUse"],
    read: (filePath) => ["read", { filePath }],
    shell: (command) => ["bash", { command }],
  },
};

const cleanUps = [];
try {
  const cases = await casesOf("now", fileURLToPath(new URL("../..", import.meta.url)), Object.keys(HOSTS));
  if (values.before) cases.push(...(await casesOf("before", resolve(values.before), ["claude-code", "codex"])));
  const baseline = [];
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const { call, times } of cases) {
      const [node, hooks] = [timed([process.execPath, "-e", "0"], { env: {} }), await call(round + WARM_UP)];
      if (round < 0) continue;
      baseline.push(node);
      times.push(hooks);
    }
  }

  const node = median(baseline);
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  console.log(`Medians of ${ROUNDS} rounds. node -e 0 takes ${node.toFixed(1)} ms.`);
  for (const { name, times } of cases) {
    const [first, second] = [0, 1].map((index) =>
      median(times.map((pair) => pair[index]))
        .toFixed(1)
        .padStart(6),
    );
    const ratio = median(times.map(([before, after]) => before + after)) / node;
    console.log(`${name.padEnd(26)} ${first} + ${second} ms  ${ratio.toFixed(2)} x`);
    if (ratio > TARGET && name.startsWith("now")) process.exitCode = 1;
  }
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}

/** Starts that release's server, and installs its hooks in a new home. */
async function casesOf(release, root, hosts) {
  const program = join(root, "dist/src/cli/main.js");
  const home = mkdtempSync(join(tmpdir(), "throughline-bench-"));
  // Run as root, the embedded database belongs to another user, who must reach its directory.
  chmodSync(home, 0o711);
  const [cwd, port] = [join(home, "shop"), await freePort()];
  const env = { PATH: process.env.PATH, HOME: home, THROUGHLINE_DATA_DIR: join(home, "data"), PORT: String(port) };
  const server = spawn(process.execPath, [program, "serve"], { env, stdio: "ignore" });
  const stopped = once(server, "exit");
  cleanUps.push(async () => {
    server.kill();
    await stopped;
    rmSync(home, { recursive: true, force: true });
  });
  await ready(server, `http://127.0.0.1:${port}/readyz`);
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", cwd], { env });
  mkdirSync(join(cwd, "src"));
  writeFileSync(join(cwd, "src/price.ts"), OUTPUT);
  logIn(home);

  return hosts.flatMap((name) => {
    const { file, events, read, shell, payload = toolUse } = HOSTS[name];
    const THROUGHLINE_URL = `http://127.0.0.1:${port}/graphql`;
    execFileSync(process.execPath, [program, "install", name], { env: { ...env, THROUGHLINE_URL } });
    const commands = commandsIn(join(home, file), events);
    const tools = { read: () => read(join(cwd, "src/price.ts")), shell: (n) => shell(COMMANDS[n % COMMANDS.length]) };
    return Object.entries(tools).map(([kind, tool]) => ({
      name: `${release} ${name} ${kind}`,
      times: [],
      async call(round) {
        const times = events.map((event, index) => {
          const input = JSON.stringify(payload(event, cwd, tool(round), `${kind}_${round}`, index === 1));
          return timed(["/bin/sh", "-c", commands[index]], { cwd, env, input });
        });
        // The model's turn. A result that was not recorded makes the next hook say so, which ends the run.
        const results = join(home, ".throughline/hooks/results");
        do await setTimeout(30);
        while (existsSync(results) && readdirSync(results).length > 0);
        return times;
      },
    }));
  });
}

function commandsIn(file, events) {
  const text = readFileSync(file, "utf8");
  if (file.endsWith(".js")) {
    const { gate, recorder } = JSON.parse(text.match(/^const HOOK = (.*);$/m)[1]);
    return [`exec ${gate}`, `exec ${recorder}`];
  }
  return events.map((event) => JSON.parse(text).hooks[event][0]).map((group) => (group.hooks?.[0] ?? group).command);
}

function timed([program, ...args], options) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8" });
  const ms = performance.now() - start;
  const isAllowed = status === 0 && ["", "{}\n", '{"permission":"allow"}\n'].includes(stdout);
  if (!isAllowed) throw new Error(`The call was not allowed and recorded: ${stdout}${stderr}`);
  return ms;
}

/** Made-up logins, so that calls attest an account. Claude Code's state file is padded to a used one's size. */
function logIn(home) {
  const oauthAccount = { accountUuid: "user", organizationUuid: "organization" };
  const projects = Array.from({ length: 1000 }, (_, index) => ({ path: `/projects/${index}`, note: "x".repeat(70) }));
  writeFileSync(join(home, ".claude.json"), JSON.stringify({ oauthAccount, projects }));
  const claims = { "https://api.openai.com/auth": { chatgpt_user_id: "user", chatgpt_account_id: "organization" } };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.`;
  mkdirSync(join(home, ".codex"));
  writeFileSync(join(home, ".codex/auth.json"), JSON.stringify({ tokens: { id_token: token } }));
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function ready(server, url) {
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error("throughline serve did not start.");
    await setTimeout(200);
  }
}

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
