import type { Command } from "commander";
import { type JsonOptions, jsonOption } from "../terminal/print.ts";

type Options = JsonOptions & { policy?: string };

export function register(program: Command): void {
  program
    .command("rehearse")
    .description("Show what the gate would have stopped in your agents' past work. It sends and records nothing")
    .argument("[path...]", "transcripts, or folders of them (default: where each agent host keeps its own)")
    .option("--policy <path>", "a policy project or a file of settings (default: what a new server starts with)")
    .addOption(jsonOption())
    .action(async (paths: string[], options: Options) => (await import("./run.ts")).run(paths, options));
}
