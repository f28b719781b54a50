// The hosts' administrator-level settings. They name the gate and no key: each hook uses its own user's enrolment.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { endpointOf } from "../../client/connection.ts";
import { SetupError } from "../../model/errors.ts";
import { isSecureUrl } from "../../model/secure-url.ts";
import { loginCommand } from "../hooks/enrolment.ts";
import type { Host } from "../hosts/host.ts";
import { type HookOptions, hookCommands } from "./hook-commands.ts";

export type ManagedOptions = HookOptions & { url: string; output: string; program: string[] };

/** Writes under `output` alone. Returns what it wrote and where that goes, a line each. */
export async function writeManaged(hosts: readonly Host[], options: ManagedOptions): Promise<string[]> {
  const { program, output } = options;
  const { origin, pathname } = endpointOf(options.url);
  const url = origin + pathname;
  if (!isSecureUrl(url)) throw new SetupError("The gate's address must be https, since keys will be sent to it.");
  if (!program.every(isAbsolute)) throw new SetupError("--program takes absolute paths, or the PATH would choose.");
  if (!/(throughline|main\.js)[^/]*$/.test(program.at(-1) ?? "") || !/throughline/.test(program.join())) {
    throw new SetupError("--program must end with Throughline's command, such as /usr/local/bin/throughline.");
  }
  const lines: string[] = [];
  for (const host of hosts) {
    const { managed } = (await host.loadSetup()).setup;
    const own = managed.text(hookCommands([...program, "hook", host.name, "--enrolled", url], options));
    for (const [file, text] of Object.entries({ [managed.file]: own, ...managed.others })) {
      const path = join(output, host.name, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
      lines.push(`Wrote ${path}. Distribute it, owned by root, as:`);
      for (const [system, directory] of Object.entries({ macOS: managed.darwin, Linux: managed.linux })) {
        lines.push(`  ${system}  ${join(directory, file)}`);
      }
    }
  }
  return [...lines, `Each machine needs ${program.join(" and ")}, and each developer runs: ${loginCommand(url)}`];
}
