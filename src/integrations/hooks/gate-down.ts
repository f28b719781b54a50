import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { routeFrom } from "../../client/route.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import type { HookReply, Host } from "../hosts/host.ts";
import { hookConnection, type KeySource } from "./installation.ts";
import { hooksDirectory } from "./local-files.ts";
import { NO_OBJECTION } from "./replies.ts";
import type { Hook } from "./session.ts";
import { findViewer } from "./viewer.ts";
import { typedCommand } from "./wait-command.ts";

/** The host waits for this as it starts. */
const PROBE_MS = 3_000;

const LOOPBACK: readonly string[] = ["127.0.0.1", "localhost", "[::1]"];

/** What the service runs. It is there for as long as the service is installed. */
export function serviceScript(env: NodeJS.ProcessEnv): string {
  return join(dirname(hooksDirectory(env)), "service.sh");
}

/** A gate that refuses the key, or asks for patience, is not down. */
export function isDown(error: unknown): boolean {
  return error instanceof ThroughlineError && error.code === "UNAVAILABLE";
}

export function howToStart({ url, route }: Connection, env: NodeJS.ProcessEnv): string {
  if (route !== undefined && route.proxy !== routeFrom(env, endpointOf(url)).proxy) {
    return "Check the network. If the proxy has changed, run throughline install again, or login on an enrolled machine.";
  }
  if (!LOOPBACK.includes(endpointOf(url).hostname)) return "Check the network, or tell whoever runs that server.";
  return existsSync(serviceScript(env))
    ? `To start it, run: ${typedCommand(["service", "start"], env)}`
    : `To start it now and after every reboot, run: ${typedCommand(["service", "install"], env)}`;
}

/** Tells the person, as the agent starts, of what would block its every call. */
export async function greet(host: Host, source: KeySource, env: NodeJS.ProcessEnv): Promise<HookReply> {
  let connection: Connection | undefined;
  try {
    connection = hookConnection(host, source, env);
    await findViewer(connection, { retries: 0, timeoutMs: PROBE_MS });
    return NO_OBJECTION;
  } catch (error) {
    if (error instanceof ThroughlineError && error.code === "RATE_LIMITED") return NO_OBJECTION;
    const advice =
      connection !== undefined && isDown(error)
        ? `Until it is back, only tools that talk or plan will run. ${howToStart(connection, env)}`
        : `Every call will be blocked.${source.enrolled ? "" : ` To mend that, run: ${typedCommand(["install", host.name], env)}`}`;
    return { kind: "pass", notice: visible(`Throughline: ${messageOf(error)} ${advice}`) };
  }
}

/** Whether the tool may run with no gate to ask. No shell command may, not even a wait. */
export function onlyTalks({ host, payload }: Hook): boolean {
  const call = host.toolCallOf(payload);
  const known = call.isRemote ? undefined : host.builtIn(call);
  return known?.action === "agent.note" && !host.startsWork?.includes(known.targets?.[0] ?? "");
}
