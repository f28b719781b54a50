import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { MAX_WAIT_SECONDS } from "../../integrations/hosts/host.ts";
import { HOST_NAMES, HOSTS, hostNamed } from "../../integrations/hosts/lookup.ts";
import { type InstallOptions, install } from "../../integrations/install/install.ts";
import { type ManagedOptions, writeManaged } from "../../integrations/install/managed.ts";
import { SetupError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { connectAsMachine } from "../connect.ts";
import { seconds } from "../terminal/duration.ts";

type Options = InstallOptions & Partial<ManagedOptions> & { managed?: boolean };

const PROGRAM = "/usr/local/bin/throughline";
const OUTPUT = "throughline-managed";

export function register(program: Command): void {
  program
    .command("install")
    .description("Gate an agent host: add the hooks to its settings, with this machine's enrolment or a new key")
    .addArgument(new Argument("[host]", "the agent host; with --managed, all by default").choices(HOST_NAMES))
    .option("--wait <seconds>", `hold a call this long for a person, up to ${MAX_WAIT_SECONDS} (default: 0)`, wait)
    .option("--project <name...>", "limit the key to these projects")
    .option("--subject <name>", "who holds the key (default: HOST/USER@MACHINE)")
    .option("--person <name>", "the person behind the agent (default: your own, if you have one)")
    .addOption(
      new Option("--project-from <source>", "what names the project (default: folder)").choices(["folder", "remote"]),
    )
    .addOption(
      new Option("--managed", "write settings for a device manager to distribute, and change none here").conflicts([
        "project",
        "subject",
        "person",
      ]),
    )
    .option("--url <address>", "with --managed, the gate that the hooks ask (default: THROUGHLINE_URL)")
    .option("--output <directory>", `with --managed, where to write them (default: ${OUTPUT})`)
    .option("--program <path...>", `with --managed, what runs Throughline on each machine (default: ${PROGRAM})`)
    .action(async (name: string | undefined, options: Options): Promise<void> => {
      for (const line of await (options.managed ? forFleet : here)(name, options)) console.log(visible(line));
    });
}

function here(name: string | undefined, options: Options): Promise<string[]> {
  if (name === undefined) throw new SetupError(`Name the agent host: ${HOST_NAMES.join(" or ")}.`);
  if (options.url ?? options.output ?? options.program)
    throw new SetupError("--url, --output and --program go with --managed.");
  return install(hostNamed(name), connectAsMachine(), options, process.env);
}

function forFleet(name: string | undefined, options: Options): Promise<string[]> {
  const { url = process.env.THROUGHLINE_URL, output = OUTPUT, program = [PROGRAM] } = options;
  if (!url?.trim()) throw new SetupError("Give the gate's address with --url, such as https://gate.example.com.");
  return writeManaged(name === undefined ? HOSTS : [hostNamed(name)], { ...options, url, output, program });
}

function wait(text: string): number {
  if (seconds(text) > MAX_WAIT_SECONDS) {
    throw new InvalidArgumentError(`The wait must end before the host's timeout. Give at most ${MAX_WAIT_SECONDS}.`);
  }
  return seconds(text);
}
