import { Argument, type Command, InvalidArgumentError } from "commander";
import { PROGRAM } from "../../integrations/hooks/wait-command.ts";
import { HOST_NAMES, type HostName, MAX_WAIT_SECONDS } from "../../integrations/hosts/host.ts";
import { HOSTS } from "../../integrations/hosts/hosts.ts";
import { type InstallOptions, install } from "../../integrations/install/install.ts";
import { visible } from "../../model/visible.ts";
import { seconds } from "../agent/options.ts";
import { connect } from "../connect.ts";

const NEXT: Record<HostName, string> = {
  "claude-code": "Restart Claude Code to gate it. throughline doctor checks the setup.",
  codex: "Codex skips new hooks until you trust them: start it and run /hooks. throughline doctor checks the setup.",
};

export function register(program: Command): void {
  program
    .command("install")
    .description("Gate an agent host: make its key and add the hooks to its settings")
    .addArgument(new Argument("<host>", "the agent host").choices(HOST_NAMES))
    .option("--wait <seconds>", `hold a call this long for a person, up to ${MAX_WAIT_SECONDS} (default: 0)`, wait)
    .option("--project <name...>", "limit the key to these projects")
    .option("--subject <name>", "who holds the key (default: HOST/USER@MACHINE)")
    .action(async (name: HostName, options: InstallOptions): Promise<void> => {
      const lines = await install(HOSTS[name], connect(), options, process.env);
      if (PROGRAM.includes("/_npx/")) {
        lines.push("The hooks run from npx's cache, and block every call once it is cleared. Install the package.");
      }
      for (const line of [...lines, NEXT[name]]) console.log(visible(line));
    });
}

function wait(text: string): number {
  if (seconds(text) > MAX_WAIT_SECONDS) {
    throw new InvalidArgumentError(`The wait must end before the host's timeout. Give at most ${MAX_WAIT_SECONDS}.`);
  }
  return seconds(text);
}
