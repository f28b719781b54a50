import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { MAX_WAIT_SECONDS } from "../../integrations/hosts/host.ts";
import { HOST_NAMES, HOSTS, hostNamed } from "../../integrations/hosts/lookup.ts";
import { type InstallOptions, install } from "../../integrations/install/install.ts";
import { type ManagedOptions, writeManaged } from "../../integrations/install/managed.ts";
import { SetupError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { connectAsMachine } from "../connect.ts";
import { EXIT } from "../exit.ts";
import { seconds } from "../terminal/duration.ts";
import { offerHosts } from "./offer.ts";

type Options = InstallOptions & Partial<ManagedOptions> & { managed?: boolean; yes?: boolean };

const PROGRAM = "/usr/local/bin/throughline";
const OUTPUT = "throughline-managed";

export function register(program: Command): void {
  program
    .command("install")
    .description("Gate an agent host: add the hooks to its settings, with this machine's enrolment or a new key")
    .addArgument(
      new Argument("[host]", "by default, those found here are offered; with --managed, all").choices(HOST_NAMES),
    )
    .option("-y, --yes", "with no host named, gate each one that is found without asking")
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
      for await (const line of options.managed ? await forFleet(name, options) : here(name, options)) {
        console.log(visible(line));
      }
    });
}

async function* here(name: string | undefined, options: Options): AsyncGenerator<string> {
  if (options.url ?? options.output ?? options.program)
    throw new SetupError("--url, --output and --program go with --managed.");
  if (name !== undefined) return yield* await install(hostNamed(name), connectAsMachine(), options, process.env);
  for (const host of await offerHosts(options.yes === true, process.env)) {
    yield host.title;
    // One host's broken settings do not leave the next ungated.
    const lines = await install(host, connectAsMachine(), options, process.env).catch((error: unknown) => {
      if (!(error instanceof SetupError)) throw error;
      process.exitCode = EXIT.failed;
      return [`Not gated. ${error.message}`];
    });
    yield* lines.map((line) => `  ${line}`);
  }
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
