import type { InvocationResult } from "../../client/schema.generated.ts";
import type { JsonObject } from "../../model/json.ts";
import type { OperationInput } from "../../model/operation.ts";
import type { ProtectedPath } from "../../model/session.ts";
import type { Payload, ToolCall } from "../hooks/payload.ts";

/** What `install` writes. A hook that takes longer is ignored and the tool runs. */
export const HOST_TIMEOUT_SECONDS = 600;

/** Leaves time within the host's timeout to ask before the wait and after it. */
export const MAX_WAIT_SECONDS = 540;

/** All that differs between agent hosts. */
export type Host = Protocol & {
  /** Its folder, and its name in commands and records. */
  name: string;
  title: string;
  /** Whose accounts it runs under. */
  provider: string;
  settingsDirectory(env: NodeJS.ProcessEnv): string;
  /** Its settings and logins, for an agent started here. Every host's hook protects them, wherever links lead. */
  ownFiles(start: string, env: NodeJS.ProcessEnv): ProtectedPath[];
  /** Where the agent started, if the host tells. `remembered` is where this conversation was first seen. */
  startDirectory(payload: Payload, remembered: string | undefined, env: NodeJS.ProcessEnv): string | undefined;
  /** The account that its model calls run under now. Absent if only its payloads say. */
  identity?(start: string, env: NodeJS.ProcessEnv): Promise<Identity | undefined>;
  /** Undefined for a tool that is not one of its known built-ins. */
  builtIn(call: ToolCall): (OperationInput & { justification?: string | undefined }) | undefined;
  /** Those of its `agent.note` tools that set work going or change files, and so are blocked while the gate is down. */
  startsWork?: string[];
  resultOf(call: ToolCall, fields: JsonObject): { result: InvocationResult; error?: string | undefined };
  /** Absent if `rehearse` cannot read what it keeps of past work. */
  transcripts?: Transcripts;
  /** Absent for a host that cannot put a hook's question to a person. It is never sent `ask`. */
  terminal?: Terminal;
  /** The conversation that a transcript is a fork of, among those that the hooks know. */
  forkedFrom?(transcript: string, isKnown: (conversation: string) => boolean): string | undefined;
  /** Present if it also runs the hooks in another host's settings. */
  borrower?: Borrower;
  /** The folder's setup.ts, which a hook never loads. */
  loadSetup(): Promise<{ setup: Setup }>;
};

/** A borrowed hook never asks the gate. It leaves the call to the host's own hook, and blocks it if there is none. */
export type Borrower = {
  /** Whether this host is the one that called the hook. It must never be true of another host's payload. */
  isCaller(fields: JsonObject, env: NodeJS.ProcessEnv): boolean;
  hasOwnHook(fields: JsonObject, env: NodeJS.ProcessEnv): boolean;
};

/** How a host puts a request to the person at its keyboard. */
export type Terminal = {
  /** Whether `ask` would now be shown to a person, and the tool run only on their yes. In doubt, false. */
  reachesPerson(payload: Payload, start: string, env: NodeJS.ProcessEnv): boolean;
  /** Whether this report of a result, for a call that was asked about, shows that they said yes. */
  saidYes(payload: Payload): boolean;
};

/** How a host and its hook talk. Whatever cannot be read is thrown. */
export type Protocol = {
  /** When the hook is called: as the agent starts, or before or after a tool. Undefined if it needs no answer. */
  stageOf(fields: JsonObject): "start" | "before" | "after" | undefined;
  payloadOf(fields: JsonObject): Payload;
  toolCallOf(payload: Payload): ToolCall;
  /** SERVER/TOOL, if the tool is an MCP server's. */
  mcpTarget(call: ToolCall): string | undefined;
  outputOf(reply: HookReply): { exitCode: number; stdout?: JsonObject; stderr?: string };
};

/**
 * `pass` leaves the call to the host's own permissions, and `allow` also skips its prompt. `deny` and `fail` both stop
 * the call. The reason is for the model, and the notice for the person. `ask` shows the reason to the person, who decides.
 */
export type HookReply = { kind: "pass" | "allow" | "ask" | "deny" | "fail"; reason?: string; notice?: string };

/** A login, by its ids; or a key, by a secret that must not leave this machine. */
export type Identity = { id: string; organization?: string | undefined } | { kind: string; secret: string };

/** Its record of past conversations, in files of JSON lines. */
export type Transcripts = {
  directories(env: NodeJS.ProcessEnv): string[];
  /** The lines, if this file is a database of its own. The stream fails if they cannot be read. */
  linesIn?(path: string, env: NodeJS.ProcessEnv): AsyncIterable<Buffer> | undefined;
  /** Makes the reader of one file, which is given its lines in order. It finds nothing in another host's. */
  reader(path: string): (line: JsonObject) => PastCall[];
};

/** A call as the hook would have been given it. `start` is where the agent started, and `subagent` is a type. */
export type PastCall = {
  call: ToolCall;
  start: string;
  conversation: string | undefined;
  subagent: string | undefined;
  at: string | undefined;
};

/** What `install`, `uninstall` and `doctor` need of a host. */
export type Setup = {
  /** What the person must do before new hooks take effect. */
  nextStep: string;
  /** Its settings file with these hooks, or with none, in place of any from before. It writes nothing. */
  edit(host: Host, env: NodeJS.ProcessEnv, commands?: HookCommands): SettingsEdit;
  /** Our hooks among those that the host would load. */
  installed(site: Site): { command: string; isGate: boolean }[];
  checks: SetupCheck[];
  /** Our hooks among the administrator's settings on this machine. */
  installedByAdmin(host: Host, env: NodeJS.ProcessEnv): { command: string; isGate: boolean }[];
  managed: Managed;
};

/** The settings that only an administrator can change: `file`, under the directory of each platform. */
export type Managed = {
  file: string;
  darwin: string;
  linux: string;
  text(commands: HookCommands): string;
  /** The text of each other file that must go there with it. */
  others?: Record<string, string>;
};

/** Shell commands. The gate runs before a tool, and the recorder after it. The closer runs as the agent ends. */
export type HookCommands = { gate: string; observer: string; recorder: string; closer: string; waits: boolean };

export type SettingsEdit = { path: string; exists: boolean; before: string; after: string };

/** A host as it would be started in this directory. */
export type Site = { host: Host; directory: string; env: NodeJS.ProcessEnv };

/** After a problem, calls are either not gated or all blocked. */
export type Diagnosis = [level: "ok" | "warning" | "problem", message: string];

export type SetupCheck = (site: Site) => Iterable<Diagnosis> | AsyncIterable<Diagnosis>;
