import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { say } from "../terminal/print.ts";

type DemoOptions = { fast?: boolean };

const PAUSE_MS = 1_500;

const HELP = `
It runs a real server on a free port, in a temporary directory that it removes.
Your DATABASE_URL, data directory and configuration are neither read nor changed.`;

export function register(program: Command): void {
  program
    .command("demo")
    .description("See an approval survive a resume, and stop at another account")
    .option("--fast", "do not pause between the steps")
    .addHelpText("after", HELP)
    .action(demo);
}

async function demo({ fast }: DemoOptions): Promise<void> {
  say("Starting a temporary Throughline server…");
  const [{ withStage }, { tellStory }] = await Promise.all([import("../demo/stage.ts"), import("../demo/story.ts")]);
  await withStage(async (stage, interrupted) => {
    await tellStory(stage, async () => {
      if (process.stdout.isTTY && !fast) await sleep(PAUSE_MS);
      interrupted.throwIfAborted();
    });
  });
  say();
  say("The temporary server is gone. Run your own with `throughline serve`.");
}
