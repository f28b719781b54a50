import type { Command } from "commander";
import { SetupError } from "../../model/errors.ts";
import { EXIT } from "../exit.ts";
import { details } from "../terminal/layout.ts";
import { type JsonOptions, jsonOption, print, printJson, say } from "../terminal/print.ts";
import { launchd } from "./launchd.ts";
import type { Manager } from "./manager.ts";
import { installService, startService, statusOf, uninstallService } from "./service.ts";
import { systemd } from "./systemd.ts";

export function register(program: Command): void {
  const { env } = process;
  const service = program
    .command("service")
    .description("Keep the gate running after a reboot, under systemd's user manager or launchd");
  service
    .command("install")
    .description("Run the gate now and at each login, with the settings that serve would take from this shell")
    .action(async (): Promise<void> => {
      for (const line of await installService(managerHere(), env)) say(line);
    });
  service
    .command("start")
    .description("Start the service, or restart it, with the settings that it was installed with")
    .action(async (): Promise<void> => say(`The gate is ready at ${await startService(managerHere(), env)}.`));
  service
    .command("status")
    .description("Say whether the service runs and the gate answers, and exit with 6 if not")
    .addOption(jsonOption())
    .action(status);
  service
    .command("uninstall")
    .description("Stop the service and remove it. The data stays")
    .action(async (): Promise<void> => {
      if (!(await uninstallService(managerHere(), env))) say("The service is not installed.");
      else say("Stopped and removed the service. Gated agents are blocked until a server runs again.");
    });
}

function managerHere(): Manager {
  if (process.platform === "linux") return systemd(process.env);
  if (process.platform === "darwin") return launchd(process.env);
  throw new SetupError("A service takes systemd or launchd. Have your own supervisor run throughline serve.");
}

async function status({ json }: JsonOptions): Promise<void> {
  const found = await statusOf(managerHere(), process.env);
  const { manager, file, installed, running, url, dataDir, logs } = found;
  if (url === null) process.exitCode = EXIT.unavailable;
  if (json) return printJson(found);
  if (!installed) return say("The service is not installed. Run throughline service install.");
  print(
    details([
      ["service", running ? `running under ${manager}` : "stopped; run throughline service start"],
      ["gate", url === null ? "does not answer" : `ready at ${url}`],
      ["file", file],
      ["data", dataDir],
      ["log", logs],
    ]),
  );
}
