import { join } from "node:path";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { optionalText } from "../hooks/payload.ts";
import type { Diagnosis, HookCommands, Host, Managed, Setup, SetupCheck, Site } from "../hosts/host.ts";
import { HOST_TIMEOUT_SECONDS } from "../hosts/host.ts";
import { type Format, groupOf, handlersOf, isOurs, readHooksFile, withHandlers } from "./hooks-file.ts";
import { checkProgram } from "./launcher.ts";

type Layout = Pick<Setup, "nextStep"> & {
  /** The file that `install` changes, in the settings directory. */
  file: string;
  /** Every file that the host takes hooks from, if that is not the only one. */
  filesRead?(directory: string, env: NodeJS.ProcessEnv): string[];
  format?: Format;
  /** For a host whose events and handlers are not those of PreToolUse. */
  dialect?: Dialect;
  /** The session's start, whose end is named likewise; and then the gate's and those that report a result. */
  events: [string, ...string[]];
  /** The events besides the gate's before which the installed host runs something. */
  otherGates?(env: NodeJS.ProcessEnv): string[];
  /** What else can switch this host's hooks off. */
  check: SetupCheck;
  /** `write` makes the file from a list of groups for each event. `read` gives those in each such file on this machine. */
  managed: Omit<Managed, "text"> & { write(hooks: JsonObject): string; read(env: NodeJS.ProcessEnv): JsonObject[] };
};

type Installed = { command: string; isGate: boolean; event: string; group: JsonObject; handler: JsonObject };

type Dialect = {
  gateEvent: string;
  handlerFor(isGate: boolean, commands: HookCommands): JsonObject;
  /** How many units of a handler's `timeout` make a second. */
  perSecond: number;
};

/** Some hosts allow no more. */
const END_TIMEOUT_SECONDS = 3;

/** The setup of a host whose JSON settings list groups of handlers for each event. */
export function groupedHooks({
  file,
  filesRead,
  format = {},
  dialect = { gateEvent: "PreToolUse", handlerFor, perSecond: 1 },
  events,
  otherGates = () => [],
  nextStep,
  check,
  managed,
}: Layout): Setup {
  const [start, end] = [events[0], events[0].replace("Start", "End")];
  const pathOf = (host: Host, env: NodeJS.ProcessEnv): string => join(host.settingsDirectory(env), file);
  const installedIn = (hooks: JsonObject, host: Host): Installed[] =>
    Object.entries(hooks).flatMap(([event, groups]) =>
      (Array.isArray(groups) ? groups.filter(isJsonObject) : []).flatMap((group) =>
        handlersOf(group, format)
          .filter((handler) => isOurs(handler, host))
          .map((handler) => ({
            command: String(handler.command),
            isGate: event === dialect.gateEvent,
            event,
            group,
            handler,
          })),
      ),
    );
  const installedByAdmin = (host: Host, env: NodeJS.ProcessEnv): Installed[] =>
    managed.read(env).flatMap((hooks) => installedIn(hooks, host));
  const installed = ({ host, directory, env }: Site): Installed[] => [
    ...installedByAdmin(host, env),
    ...(filesRead?.(directory, env) ?? [pathOf(host, env)]).flatMap((path) =>
      installedIn(readHooksFile(path, format).hooks, host),
    ),
  ];
  const handlersFor = (commands: HookCommands, env: NodeJS.ProcessEnv): [string, JsonObject][] => {
    const gates = [dialect.gateEvent, ...otherGates(env)];
    const handlerOf = (event: string): JsonObject => {
      if (gates.includes(event) || event === start) return dialect.handlerFor(event !== start, commands);
      if (event !== end) return dialect.handlerFor(false, { ...commands, observer: commands.recorder });
      const closer = dialect.handlerFor(false, { ...commands, observer: commands.closer });
      return { ...closer, timeout: END_TIMEOUT_SECONDS * dialect.perSecond };
    };
    return [...new Set([...events, ...gates, end])].map((event) => [event, handlerOf(event)]);
  };
  return {
    nextStep,
    installed,
    installedByAdmin,
    managed: {
      ...managed,
      text(commands) {
        // They are for other machines, so the version of the host on this one has no say.
        const groups = handlersFor(commands, { PATH: "/dev/null" }).map(([event, handler]) => [
          event,
          [groupOf(handler, format)],
        ]);
        return managed.write(Object.fromEntries(groups));
      },
    },
    edit(host, env, commands) {
      const found = readHooksFile(pathOf(host, env), format);
      const handlers = commands ? handlersFor(commands, env) : [];
      return { ...found, before: found.text, after: withHandlers(found, host, Object.fromEntries(handlers), format) };
    },
    checks: [
      (site) => checkHooks(installed(site), events, dialect, pathOf(site.host, site.env), site),
      (site) => checkOtherGates(installed(site), otherGates(site.env), site.host),
      (site) => checkSpeed(installed(site), site.host),
      check,
    ],
  };
}

function handlerFor(isGate: boolean, { gate, observer, waits }: HookCommands): JsonObject {
  if (!isGate) return { type: "command", command: observer, timeout: 30 };
  const handler = { type: "command", command: gate, timeout: HOST_TIMEOUT_SECONDS, onFailure: "block" };
  return waits
    ? { ...handler, statusMessage: "Asking Throughline. A request may be waiting in its console." }
    : handler;
}

function checkHooks(
  installed: Installed[],
  events: string[],
  { gateEvent, perSecond }: Dialect,
  path: string,
  { host, env }: Site,
): Diagnosis[] {
  const remedy = `Run throughline install ${host.name}.`;
  const [gate, second] = installed.filter(({ isGate }) => isGate);
  if (!gate) return [["problem", `${path} has no ${gateEvent} hook for Throughline, so nothing is gated. ${remedy}`]];
  const { group, handler } = gate;
  const missing = events.filter((event) => !installed.some((each) => each.event === event)).join(" or ");
  const isNarrowed = !/^(\*|\.\*)?$/.test(optionalText(group, "matcher") ?? "") || handler.if !== undefined;
  const timeout = Number(handler.timeout) / perSecond;
  const faults: (Diagnosis | false)[] = [
    second !== undefined && ["problem", "The hook is set up twice, and one approval cannot serve both. Remove one."],
    checkProgram(gate.command, remedy, env),
    isNarrowed && ["problem", `The hook is limited to some tools, so the others are not gated. ${remedy}`],
    handler.async === true && ["problem", `The hook is async, so the host does not wait for its answer. ${remedy}`],
    timeout < HOST_TIMEOUT_SECONDS && [
      "warning",
      `The host gives up on the hook after ${timeout} s, and may then run the tool. ${remedy}`,
    ],
    missing !== "" && ["warning", `There is no hook for ${missing}, so records are incomplete. ${remedy}`],
  ];
  return faults.some(Boolean) ? faults.filter((fault) => fault !== false) : [["ok", "The hooks are in place."]];
}

/** An installation that is older than an event lacks it. */
function checkOtherGates(installed: Installed[], events: string[], host: Host): Diagnosis[] {
  const missing = events.filter((event) => installed.length > 0 && !installed.some((each) => each.event === event));
  return missing.map((event) => [
    "problem",
    `There is no hook for ${event}, so what it announces runs unasked. Run throughline install ${host.name}.`,
  ]);
}

/** An installation of 0.1.0 works as it did. */
function checkSpeed(installed: Installed[], host: Host): Diagnosis[] {
  if (installed.every(({ isGate }) => isGate) || installed.some(({ command }) => command.includes(" --result ")))
    return [];
  return [
    ["warning", `The agent waits while each result is recorded. To be faster, run throughline install ${host.name}.`],
  ];
}
