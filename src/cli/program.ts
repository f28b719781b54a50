import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { packagePath } from "../model/package-root.ts";
import { EXIT, reportFailure } from "./exit.ts";

const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  approvals: () => import("./approvals/approvals-command.ts"),
  audit: () => import("./audit/audit-command.ts"),
  console: () => import("./access/console-command.ts"),
  demo: () => import("./demo/demo-command.ts"),
  doctor: () => import("./hosts/doctor-command.ts"),
  exec: () => import("./agent/exec-command.ts"),
  fleet: () => import("./access/fleet-command.ts"),
  freezes: () => import("./approvals/freezes-command.ts"),
  grants: () => import("./approvals/grants-command.ts"),
  hook: () => import("./hosts/hook-command.ts"),
  install: () => import("./hosts/install-command.ts"),
  keys: () => import("./access/keys-command.ts"),
  marks: () => import("./approvals/marks-command.ts"),
  login: () => import("./access/login-command.ts"),
  logout: () => import("./access/logout-command.ts"),
  mcp: () => import("./agent/mcp-command.ts"),
  people: () => import("./access/people-command.ts"),
  policy: () => import("./policy/policy-command.ts"),
  rehearse: () => import("./rehearse/rehearse-command.ts"),
  serve: () => import("./server/serve-command.ts"),
  service: () => import("./service/service-command.ts"),
  store: () => import("./server/store-command.ts"),
  uninstall: () => import("./hosts/uninstall-command.ts"),
  wait: () => import("./agent/wait-command.ts"),
  whoami: () => import("./access/whoami-command.ts"),
};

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

  const all = Object.entries(COMMANDS);
  const named = all.filter(([each]) => each === name);
  for (const [, load] of named.length > 0 ? named : all) (await load()).register(program);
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
