import { Argument, type Command, InvalidArgumentError } from "commander";
import { MAX_WAIT_SECONDS } from "../../integrations/hosts/host.ts";
import { HOST_NAMES, hostNamed } from "../../integrations/hosts/lookup.ts";
import { type InstallOptions, install } from "../../integrations/install/install.ts";
import { visible } from "../../model/visible.ts";
import { connect } from "../connect.ts";
import { seconds } from "../terminal/duration.ts";

export function register(program: Command): void {
  program
    .command("install")
    .description("Gate an agent host: make its key and add the hooks to its settings")
    .addArgument(new Argument("<host>", "the agent host").choices(HOST_NAMES))
    .option("--wait <seconds>", `hold a call this long for a person, up to ${MAX_WAIT_SECONDS} (default: 0)`, wait)
    .option("--project <name...>", "limit the key to these projects")
    .option("--subject <name>", "who holds the key (default: HOST/USER@MACHINE)")
    .action(async (name: string, options: InstallOptions): Promise<void> => {
      for (const line of await install(hostNamed(name), connect(), options, process.env)) console.log(visible(line));
    });
}

function wait(text: string): number {
  if (seconds(text) > MAX_WAIT_SECONDS) {
    throw new InvalidArgumentError(`The wait must end before the host's timeout. Give at most ${MAX_WAIT_SECONDS}.`);
  }
  return seconds(text);
}
