import { SetupError } from "../../model/errors.ts";
import type { Host } from "./host.ts";
import * as listed from "./hosts.ts";

export const HOSTS: Host[] = Object.values(listed);

export const HOST_NAMES: string[] = HOSTS.map(({ name }) => name);

export function hostNamed(name: string | undefined, usage: string = `There is no host ${name}.`): Host {
  const host = HOSTS.find((each) => each.name === name);
  if (host === undefined) throw new SetupError(usage);
  return host;
}
