import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { say } from "../terminal/print.ts";
import type { Stage } from "./stage.ts";

type DemoOptions = { fast?: boolean; serve?: boolean };

const PAUSE_MS = 1_500;

const HELP = `
It runs a real server on a free port, in a temporary directory that it removes.
Your DATABASE_URL, data directory and configuration are neither read nor changed.`;

export function register(program: Command): void {
  program
    .command("demo")
    .description("See an approval survive a resume, and stop at another account")
    .option("--fast", "do not pause between the steps")
    .option("--serve", "add a week of sample data, and stay up so that you can explore the console")
    .addHelpText("after", HELP)
    .action(demo);
}

async function demo({ fast, serve }: DemoOptions): Promise<void> {
  say("Starting a temporary Throughline server…");
  const [{ withStage }, { tellStory }] = await Promise.all([import("./stage.ts"), import("./story.ts")]);
  const samples = serve ? await import("./sample-data.ts") : undefined;
  await withStage(async (stage, interrupted) => {
    if (samples) say("Playing a week of a team's work against it…");
    await samples?.fillWithSamples(stage, interrupted);
    await tellStory(stage, async () => {
      if (process.stdout.isTTY && !fast && !serve) await sleep(PAUSE_MS);
      interrupted.throwIfAborted();
    });
    if (serve) await stayUp(stage, interrupted);
  }, samples?.SAMPLE_DAYS);
  say();
  say("The temporary server is gone. Run your own with `throughline serve`.");
}

async function stayUp({ server }: Stage, interrupted: AbortSignal): Promise<void> {
  const { adminLink } = await import("../../server/admin-link.ts");
  say();
  say("The console is up. This link signs you in once, within 10 minutes:");
  say();
  say(`  ${await adminLink(server)}`);
  say();
  say(`For another: THROUGHLINE_DATA_DIR=${server.dataDir} throughline console`);
  say("Ctrl-C stops the server and removes its data.");
  if (!interrupted.aborted) await once(interrupted, "abort");
}
