import { Argument, type Command } from "commander";
import { HOST_NAMES, hostNamed } from "../../integrations/hosts/lookup.ts";
import { uninstall } from "../../integrations/install/install.ts";
import { visible } from "../../model/visible.ts";
import { connect } from "../connect.ts";

export function register(program: Command): void {
  program
    .command("uninstall")
    .description("Take the hooks out of an agent host's settings and revoke their key")
    .addArgument(new Argument("<host>", "the agent host").choices(HOST_NAMES))
    .action(async (name: string): Promise<void> => {
      for await (const line of uninstall(hostNamed(name), connect, process.env)) console.log(visible(line));
    });
}
