import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { packagePath } from "../../src/model/package-root.ts";
import { temporaryDirectory } from "./git.ts";
import { start } from "./hooks.ts";

const COMMAND = [process.execPath, packagePath("dist/src/cli/main.js")];

/**
 * The built command in a cleared environment with a home of its own. With a test server and no `key` it is on that
 * server's machine, and finds the admin key by itself. With a `key` it has only the address and that key.
 */
export function cliFor(server?, { key, env: extra, cwd }: { key?: string; env?: object; cwd?: string } = {}) {
  const home = temporaryDirectory();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    NO_COLOR: "1",
    THROUGHLINE_DATA_DIR: server && !key ? server.dataDir : `${home}/data`,
    THROUGHLINE_URL: server?.url,
    THROUGHLINE_KEY: key,
    ...extra,
  };

  /** Resolves to { code, stdout, stderr }. */
  const run = (...args: string[]) => start([...COMMAND, ...args], { cwd: cwd ?? home, env });

  /** Adds --json, and returns the parsed result of a run that must succeed. */
  async function json(...args: string[]) {
    const { code, stdout, stderr } = await run(...args, "--json");
    if (code !== 0) throw new Error(`exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Runs on a real pseudo-terminal, and types `answer` at a [y/N] prompt. Resolves to { code, screen }. */
  async function atTerminal(answer: string | (() => Promise<string>), ...args: string[]) {
    const words = [...COMMAND, ...args];
    const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
    const scriptArgs = process.platform === "linux" ? ["-qec", line, "/dev/null"] : ["-q", "/dev/null", ...words];
    const child = spawn("script", scriptArgs, { cwd: cwd ?? home, env, timeout: 60_000 });
    let screen = "";
    let answered = false;
    child.stdout.setEncoding("utf8").on("data", async (chunk) => {
      screen += chunk;
      if (answered || !screen.includes("[y/N]")) return;
      answered = true;
      child.stdin.write(`${typeof answer === "string" ? answer : await answer()}\r`);
    });
    const [code] = await once(child, "close");
    return { code, screen: stripVTControlCharacters(screen).replaceAll("\r", "") };
  }

  return Object.assign(run, { json, atTerminal, home });
}
