import type { JsonObject } from "../../model/json.ts";
import type { OperationInput } from "../../model/operation.ts";
import type { Payload, ToolCall } from "../hooks/payload.ts";

export const HOST_NAMES = ["claude-code", "codex"] as const;

export type HostName = (typeof HOST_NAMES)[number];

/** Both hosts' default, and what `install` writes. A hook that takes longer is ignored and the tool runs. */
export const HOST_TIMEOUT_SECONDS = 600;

/** Leaves time within the host's timeout to ask before the wait and after it. */
export const MAX_WAIT_SECONDS = 540;

/** A login, by its ids; or a key, by a secret that must not leave this machine. */
export type Identity = { id: string; organization?: string | undefined } | { kind: string; secret: string };

export type Outcome = { result: "SUCCEEDED" | "FAILED" | "UNKNOWN"; error?: string | undefined };

/** All that differs between agent hosts. */
export type Host = {
  name: HostName;
  title: string;
  /** Whose accounts it runs under. */
  provider: string;
  /** The events that its hooks are installed for. */
  events: string[];
  /** Whether a hook can spare the user the host's own prompt. */
  skipsPrompt: boolean;
  settingsDirectory(env: NodeJS.ProcessEnv): string;
  /** The name of the file in that directory that lists hooks. */
  hooksFile: string;
  /** Where the agent started, if the host tells. `remembered` is where this conversation was first seen. */
  startDirectory(payload: Payload, remembered: string | undefined, env: NodeJS.ProcessEnv): string | undefined;
  /** The account that its model calls run under now. */
  identity(start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined>;
  /** Undefined for a tool that is not one of its known built-ins. */
  builtIn(call: ToolCall): (OperationInput & { justification?: string | undefined }) | undefined;
  outcome(call: ToolCall, fields: JsonObject): Outcome;
};

export function isHostName(name: string | undefined): name is HostName {
  return HOST_NAMES.some((known) => known === name);
}
