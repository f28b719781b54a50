import { Argument, type Command } from "commander";
import { MAX_WAIT_SECONDS } from "../../integrations/hosts/host.ts";
import { HOST_NAMES } from "../../integrations/hosts/lookup.ts";

/** Only the help. main.ts runs the command itself. */
export function register(program: Command): void {
  program
    .command("hook")
    .description("Answer an agent host's hook, whose JSON is on stdin. Any failure blocks the tool")
    .addArgument(new Argument("<host>", "the agent host").choices(HOST_NAMES))
    .option("--wait <seconds>", `wait this long for a person, up to ${MAX_WAIT_SECONDS} (THROUGHLINE_WAIT, else 0)`)
    .option("--connection <file>", "the file that install wrote, in place of THROUGHLINE_URL and THROUGHLINE_KEY")
    .option("--enrolled <url>", "use the key that login got from this gate")
    .option("--result <file>", "record the result that an installed hook saved there, in place of stdin")
    .option("--end", "wait until the conversation's saved results are recorded")
    .option("--project-from <source>", "folder or remote (THROUGHLINE_PROJECT_FROM, else folder)");
}
