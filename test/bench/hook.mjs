// The wall time of an allowed hook call as a multiple of `node -e 0`, in interleaved rounds against a real server.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const PROGRAM = fileURLToPath(new URL("../../dist/src/cli/main.js", import.meta.url));
const [ROUNDS, WARM_UP, TARGET] = [Number(process.env.ROUNDS ?? 60), 5, 3];

const home = mkdtempSync(join(tmpdir(), "throughline-bench-"));
// Run as root, the embedded database belongs to another user, who must reach its directory.
chmodSync(home, 0o711);
const repository = join(home, "shop");
const port = await freePort();
const env = { PATH: process.env.PATH, HOME: home, THROUGHLINE_DATA_DIR: join(home, "data"), PORT: String(port) };
const server = spawn(process.execPath, [PROGRAM, "serve"], { env, stdio: "ignore" });
const stopped = once(server, "exit");

try {
  await ready(`http://127.0.0.1:${port}/readyz`);
  execFileSync("git", ["init", "--quiet", "--initial-branch=main", repository], { env });
  logIn();
  const cases = [{ name: "node -e 0", args: ["-e", "0"] }];
  for (const host of ["claude-code", "codex"]) {
    execFileSync(process.execPath, [PROGRAM, "install", host], {
      env: { ...env, THROUGHLINE_URL: `http://127.0.0.1:${port}/graphql` },
    });
    cases.push({ name: `hook ${host}`, args: [PROGRAM, "hook", host] });
  }

  const times = cases.map(() => []);
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const [index, { args }] of cases.entries()) {
      const ms = timed(args, round);
      if (round >= 0) times[index].push(ms);
    }
  }

  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}, medians of ${ROUNDS} rounds`);
  for (const [index, { name }] of cases.entries()) {
    const ratio = median(times[index]) / median(times[0]);
    console.log(`${name.padEnd(18)} ${median(times[index]).toFixed(1).padStart(7)} ms  ${ratio.toFixed(2)} x`);
    if (ratio > TARGET) process.exitCode = 1;
  }
} finally {
  server.kill();
  await stopped;
  rmSync(home, { recursive: true, force: true });
}

function timed(args, round) {
  const input = JSON.stringify({
    session_id: "bench",
    cwd: repository,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: `cd src && git diff | head -n ${round + 10}`, description: "Show the changes" },
    tool_use_id: `call_${round}`,
  });
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: repository,
    env,
    input,
    encoding: "utf8",
  });
  const ms = performance.now() - start;
  if (status !== 0 || stdout !== "") throw new Error(`The call was not allowed: ${stdout}${stderr}`);
  return ms;
}

/** Made-up logins, so that each call attests an account. Claude Code's state file is padded to a used one's size. */
function logIn() {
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

async function ready(url) {
  while (!(await fetch(url).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw new Error("throughline serve did not start.");
    await setTimeout(200);
  }
}

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
