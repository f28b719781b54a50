import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "../../integrations/hosts/host.ts";
import { HOSTS } from "../../integrations/hosts/hosts.ts";
import { diagnose, isSetUp } from "../../integrations/install/doctor.ts";
import { SetupError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { EXIT } from "../exit.ts";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("Say what keeps an agent host started here from being gated, and exit with 1 if anything does")
    .addArgument(new Argument("[host]", "by default, each one that is set up").choices(HOST_NAMES))
    .action(async (name: HostName | undefined): Promise<void> => {
      const [directory, env] = [process.cwd(), process.env];
      const hosts =
        name === undefined ? Object.values(HOSTS).filter((host) => isSetUp(host, directory, env)) : [HOSTS[name]];
      if (hosts.length === 0) {
        throw new SetupError(`No agent host is gated. Run throughline install ${HOST_NAMES.join(" or ")}.`);
      }
      for (const host of hosts) {
        console.log(host.title);
        for (const { level, message } of await diagnose(host, directory, env)) {
          console.log(`  ${level.padEnd(7)}  ${visible(message)}`);
          if (level === "problem") process.exitCode = EXIT.failed;
        }
      }
    });
}
