import type { JsonObject } from "../../../model/json.ts";
import { groupedHooks } from "../../install/grouped-hooks.ts";
import { type Format, isOurs, readHooksFile } from "../../install/hooks-file.ts";
import { type Diagnosis, HOST_TIMEOUT_SECONDS, type HookCommands, type Setup, type Site } from "../host.ts";
import { hooksFiles, MANAGED, MANAGED_FILE } from "./own-files.ts";

const [GATE_EVENT, MCP_EVENT] = ["preToolUse", "beforeMCPExecution"];

const FORMAT: Format = { isFlat: true, allowsComments: true, required: { version: 1, hooks: {} } };

export const setup: Setup = groupedHooks({
  file: "hooks.json",
  filesRead: hooksFiles,
  format: FORMAT,
  dialect: { gateEvent: GATE_EVENT, handlerFor, perSecond: 1 },
  events: ["sessionStart", GATE_EVENT, "postToolUse", "postToolUseFailure", "afterMCPExecution"],
  otherGates: () => [MCP_EVENT],
  nextStep: "Restart Cursor to gate it.",
  check,
  managed: {
    file: "hooks.json",
    ...MANAGED,
    write: (hooks) => `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`,
    read: () => [readHooksFile(MANAGED_FILE, FORMAT).hooks],
  },
});

function handlerFor(isGate: boolean, { gate, observer }: HookCommands): JsonObject {
  // Cursor may add the payload to the command as a here-document, so nothing can follow the hook: failClosed does that
  // work. Its docs do not say how it finds comments, so the two slashes of an address are kept apart.
  const command = (isGate ? gate.replace(/ \|\| exit 2$/, "") : observer).replaceAll("//", "/''/");
  return isGate ? { command, timeout: HOST_TIMEOUT_SECONDS, failClosed: true } : { command, timeout: 30 };
}

function* check({ host, directory, env }: Site): Generator<Diagnosis> {
  const remedy = `Run throughline install ${host.name}.`;
  for (const file of [MANAGED_FILE, ...hooksFiles(directory, env)]) {
    const { settings, hooks } = readHooksFile(file, FORMAT);
    const ours = (event: string): JsonObject[] => [hooks[event] ?? []].flat().filter((each) => isOurs(each, host));
    const gates = [...ours(GATE_EVENT), ...ours(MCP_EVENT)];
    if (gates.length > 0 && typeof settings.version !== "number") {
      yield ["problem", `${file} has no version, so Cursor does not load it. ${remedy}`];
    }
    if (gates.some(({ failClosed }) => failClosed !== true)) {
      yield ["problem", `A hook in ${file} lacks failClosed, so a tool runs if the hook cannot start. ${remedy}`];
    }
    if (ours(MCP_EVENT).some(({ matcher }) => matcher && matcher !== "*")) {
      yield ["problem", `The hook for ${MCP_EVENT} is limited to some tools, so the others are not gated. ${remedy}`];
    }
  }
}
