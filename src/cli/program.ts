import { readdirSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { packagePath } from "../model/package-root.ts";
import { EXIT, reportFailure } from "./exit.ts";

/** Each file in commands/ is the command of that name. */
type CommandModule = { register(program: Command): void };

const EXIT_CODES = `
Exit codes:
  0 done    1 failed    2 bad usage or input    3 not permitted
  4 not found    5 conflict    6 server unavailable or busy`;

/** Every command, or only `name` if there is one of that name, so that a quick one never pays for the server's imports. */
export async function createProgram(name?: string): Promise<Command> {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  const program = new Command("throughline")
    .description("The gate that an AI agent asks before it acts")
    .version(version, "-V, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .enablePositionalOptions()
    .showHelpAfterError("(add --help for usage)")
    .addHelpText("after", EXIT_CODES)
    .exitOverride();

  const directory = new URL("commands/", import.meta.url);
  const files = readdirSync(directory).filter((file) => file.endsWith(".js"));
  const named = files.filter((file) => file === `${name}.js`);
  for (const file of named.length > 0 ? named : files) {
    const { register } = (await import(new URL(file, directory).href)) as CommandModule;
    register(program);
  }
  describeHelp(program);
  return program;
}

function describeHelp(command: Command): void {
  if (command.commands.length > 0) command.helpCommand("help [command]", "Show a command's help");
  for (const each of command.commands) describeHelp(each);
}

export async function runProgram(argv: string[]): Promise<void> {
  const program = await createProgram(argv[0]);
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.usage;
    else reportFailure(error);
  }
}
