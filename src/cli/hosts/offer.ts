import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Host } from "../../integrations/hosts/host.ts";
import { HOST_NAMES, HOSTS } from "../../integrations/hosts/lookup.ts";
import { SetupError } from "../../model/errors.ts";
import { hasTerminal, saysYes } from "../terminal/confirm.ts";

/** The hosts on this machine that the person wants gated. `all` says so of each without asking. */
export async function offerHosts(all: boolean, env: NodeJS.ProcessEnv): Promise<Host[]> {
  const found = HOSTS.filter((host) => isHere(host, env));
  if (found.length === 0) throw new SetupError(`Found no agent host here. Name one: ${HOST_NAMES.join(", ")}.`);
  if (all) return found;
  if (!hasTerminal()) {
    const names = found.map(({ name }) => name).join(", ");
    throw new SetupError(`Found ${names}. Name the agent host, or add --yes to gate each one that is found.`);
  }
  const chosen: Host[] = [];
  for (const host of found) if (await saysYes(`Gate ${host.title}?`)) chosen.push(host);
  if (chosen.length === 0) throw new SetupError("No host was chosen. Nothing was changed.");
  return chosen;
}

/** One that has never been started has no settings yet. Its program is named by the first word of its name. */
function isHere(host: Host, env: NodeJS.ProcessEnv): boolean {
  const [program = ""] = host.name.split("-");
  const programs = (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((directory) => join(directory, program));
  return [host.settingsDirectory(env), ...programs].some((path) => existsSync(path));
}
