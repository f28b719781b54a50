import { randomUUID } from "node:crypto";
import { parseArgs } from "node:util";
import { SetupError, ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { HOST_NAMES, type HostName, isHostName, MAX_WAIT_SECONDS } from "../hosts/host.ts";
import { HOSTS } from "../hosts/hosts.ts";
import { askGate } from "./ask-gate.ts";
import { hookConnection } from "./installation.ts";
import { badInput, nameIn, type Payload, payloadOf, readFields } from "./payload.ts";
import { recordResult } from "./record-result.ts";
import { blocked, NO_OBJECTION, type Reply, replyTo, unrecorded } from "./replies.ts";
import type { Hook } from "./session.ts";
import { type State, stateOf } from "./state.ts";

/** The server's share of the 10 seconds. The rest is for Node to start and for the reply. */
const SERVER_MS = 8_500;
const WATCHDOG_MS = 9_000;

const AFTER_TOOL = new Set(["PostToolUse", "PostToolUseFailure"]);

/** These also name a tool, and need no answer. */
const ABOUT_PERMISSION = new Set(["PermissionRequest", "PermissionDenied"]);

type Settings = { hostName: HostName; connectionFile: string | undefined; wait: string | undefined };

/** Answers one hook call on this process's streams, then ends the process. */
export async function runHook(args: string[]): Promise<void> {
  let fail = blocked;
  let watchdog: NodeJS.Timeout | undefined;
  let serverDeadline = 0;
  // Whatever hangs, be it stdin, git or a name lookup, the hook ends by itself.
  const allowTime = (extraMs: number): void => {
    serverDeadline = now() + extraMs + SERVER_MS;
    clearTimeout(watchdog);
    const late = new ThroughlineError("UNAVAILABLE", "The hook did not finish in time.");
    watchdog = setTimeout(() => finish(fail(late)), extraMs + WATCHDOG_MS);
  };
  allowTime(-Math.min(now(), 2_000));

  const answer = async (): Promise<Reply> => {
    const { env } = process;
    const { hostName, connectionFile, wait } = settingsOf(args, env);
    const host = HOSTS[hostName];
    const fields = await readFields(process.stdin);
    const event = nameIn(fields, "hook_event_name");
    if (AFTER_TOOL.has(event)) fail = unrecorded;
    else if (event !== "PreToolUse" && event !== "SessionStart") {
      if (fields.tool_name === undefined || ABOUT_PERMISSION.has(event)) return NO_OBJECTION;
      throw badInput(`names a tool in the unknown event ${event}`);
    }

    const payload = payloadOf(fields);
    const state = stateOf(hostName, payload.conversation, env);
    if (event === "SessionStart") return noteStart(payload, state);
    const connection = hookConnection(host, connectionFile, env);
    const callOptions: Hook["callOptions"] = () => ({ timeoutMs: serverDeadline - now() });
    const hook: Hook = { host, payload, connection, state, env, callOptions };
    if (event === "PreToolUse") return beforeTool(hook, waitMsOf(wait), allowTime);
    await recordResult(hook);
    return NO_OBJECTION;
  };
  finish(await answer().catch((error: unknown) => fail(error)));
}

async function beforeTool(hook: Hook, waitMs: number, allowTime: (extraMs: number) => void): Promise<Reply> {
  let decision = await askGate(hook);
  if (decision.outcome === "REQUIRE_APPROVAL" && waitMs > 0) {
    process.stderr.write(`Throughline: waiting for approval at ${visible(decision.approval.url)}\n`);
    allowTime(waitMs);
    const { waitForApproval } = await import("../../client/wait-for-approval.ts");
    const status = await waitForApproval(hook.connection, decision.approval.id, { waitMs, outageMs: SERVER_MS });
    allowTime(0);
    // There is no second wait: a new request has a new link, which the host shows only once the hook has ended.
    if (status !== "PENDING") decision = await askGate(hook);
  }
  return replyTo(decision, hook.host, hook.env);
}

/** A start or a resume leads to a new session at the next call. A compaction is neither, and may follow a `cd`. */
function noteStart({ fields, cwd, subagent }: Payload, state: State): Reply {
  if (fields.source !== "compact" && subagent === undefined) {
    state.write("conversation", undefined, { start: cwd, run: randomUUID() });
    state.prune();
  }
  return NO_OBJECTION;
}

function settingsOf(args: string[], env: NodeJS.ProcessEnv): Settings {
  const options = { connection: { type: "string" }, wait: { type: "string" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [hostName] = positionals;
  if (!isHostName(hostName) || positionals.length > 1) {
    throw new SetupError(`Usage: throughline hook ${HOST_NAMES.join("|")} [--wait SECONDS] [--connection FILE].`);
  }
  return { hostName, connectionFile: values.connection, wait: values.wait ?? env.THROUGHLINE_WAIT };
}

function waitMsOf(text: string | undefined): number {
  const seconds = Number(text ?? 0);
  if (!(seconds >= 0)) throw new SetupError(`The wait must be a number of seconds, not "${text}".`);
  return Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
}

let isFinished = false;

function finish({ exitCode, stdout, stderr }: Reply): void {
  if (isFinished) return;
  isFinished = true;
  const text = stdout === undefined ? stderr : JSON.stringify(stdout);
  if (text === undefined) process.exit(exitCode);
  // A verdict that could not be written must not end as a silent 0.
  process[stdout === undefined ? "stderr" : "stdout"].write(`${text}\n`, (error) => process.exit(error ? 2 : exitCode));
}

/** Milliseconds since the process began. The `performance` global would load a module of its own. */
function now(): number {
  return process.uptime() * 1000;
}
