import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { onTestFinished } from "vitest";
import { eventually } from "../support/agent-gate.ts";
import { claudeCode } from "./real-hosts.ts";

/** Claude Code on a real pseudo-terminal, as a person starts it. */
export function claudeAtTerminal(args: string[], { cwd, env }: { cwd: string; env: Record<string, string> }) {
  const state = join(env.HOME, ".claude.json");
  const trusted = { projects: { [cwd]: { hasTrustDialogAccepted: true } } };
  writeFileSync(state, JSON.stringify({ ...JSON.parse(readFileSync(state, "utf8")), ...trusted }));
  return atTerminal([process.execPath, claudeCode.program, ...args], "Do you want to", { cwd, env });
}

/** `question` is in each of the host's prompts. */
export function atTerminal(
  command: string[],
  question: string,
  { cwd, env }: { cwd: string; env: Record<string, string> },
) {
  const words = command.map((word) => `'${word}'`);
  const child = spawn("script", ["-qec", `stty cols 250 rows 50; exec ${words.join(" ")}`, "/dev/null"], {
    cwd,
    env: { ...env, TERM: "xterm-256color" },
  });
  const closed = once(child, "close");
  onTestFinished(() => void child.kill());
  let output = "";
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    output += chunk;
  });

  /** The host moves the cursor in place of writing spaces, so the screen is read without any. */
  const screen = () => stripVTControlCharacters(output).replace(/\s/g, "");
  const shows = (text: string) =>
    eventually(() => {
      if (!screen().includes(text.replace(/\s/g, ""))) throw new Error(`No "${text}" in: ${screen().slice(-1500)}`);
    });
  return {
    screen,
    shows,
    /** Waits for a prompt, and returns what was on the screen. The host ignores keys for a moment after it shows one. */
    async answer(keys: string) {
      await shows(question);
      await new Promise((resolve) => setTimeout(resolve, 1_500));
      const seen = screen();
      output = "";
      child.stdin.write(keys);
      return seen;
    },
    /** Keys that come together are taken for a paste. */
    async type(...keys: string[]) {
      for (const each of keys) {
        await new Promise((resolve) => setTimeout(resolve, 1_000));
        child.stdin.write(each);
      }
    },
    async quit() {
      const interrupt = setInterval(() => child.stdin.write("\x03"), 200);
      child.stdin.on("error", () => {});
      await closed;
      clearInterval(interrupt);
    },
  };
}
