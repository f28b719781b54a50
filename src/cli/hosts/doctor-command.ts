import { Argument, type Command } from "commander";
import { HOST_NAMES, HOSTS, hostNamed } from "../../integrations/hosts/lookup.ts";
import { diagnose, isSetUp } from "../../integrations/install/doctor.ts";
import { SetupError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { EXIT } from "../exit.ts";

export function register(program: Command): void {
  program
    .command("doctor")
    .description("Say what keeps an agent host started here from being gated, and exit with 1 if anything does")
    .addArgument(new Argument("[host]", "by default, each one that is set up").choices(HOST_NAMES))
    .action(async (name: string | undefined): Promise<void> => {
      let isAnyChecked = false;
      for (const host of name === undefined ? HOSTS : [hostNamed(name)]) {
        const site = { host, directory: process.cwd(), env: process.env };
        if (name === undefined && !(await isSetUp(site))) continue;
        isAnyChecked = true;
        console.log(host.title);
        for (const [level, message] of await diagnose(site)) {
          console.log(`  ${level.padEnd(7)}  ${visible(message)}`);
          if (level === "problem") process.exitCode = EXIT.failed;
        }
      }
      if (isAnyChecked) return;
      throw new SetupError("No agent host is gated. Run throughline install.");
    });
}
