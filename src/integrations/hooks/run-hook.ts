import { randomUUID } from "node:crypto";
import { parseArgs } from "node:util";
import { SetupError, ThroughlineError } from "../../model/errors.ts";
import { visible } from "../../model/visible.ts";
import { type HookReply, type Host, MAX_WAIT_SECONDS } from "../hosts/host.ts";
import { HOST_NAMES, HOSTS, hostNamed } from "../hosts/lookup.ts";
import { withProjectFrom } from "../workplace/workplace.ts";
import { askGate } from "./ask-gate.ts";
import { greet, isDown, onlyTalks } from "./gate-down.ts";
import { comesAfter, type Recorder, recordSaved, settleResults } from "./handed-off.ts";
import { hookConnection } from "./installation.ts";
import { takeNotice } from "./notices.ts";
import { type Payload, readFields } from "./payload.ts";
import { recordResult } from "./record-result.ts";
import { blocked, borrowed, NO_OBJECTION, replyTo, unrecorded } from "./replies.ts";
import type { Hook, Link } from "./session.ts";
import { type State, stateOf } from "./state.ts";
import { promptFor } from "./terminal.ts";
import { sendUnsent } from "./unsent.ts";

/** The server's share of the 10 seconds. The rest is for Node to start and for the reply. */
const SERVER_MS = 8_500;
const WATCHDOG_MS = 9_000;

const OPTIONS = {
  connection: { type: "string" },
  end: { type: "boolean" },
  enrolled: { type: "string" },
  "project-from": { type: "string" },
  result: { type: "string" },
  wait: { type: "string" },
} as const;

const USAGE = `Usage: throughline hook ${HOST_NAMES.join("|")} [--wait SECONDS] [--connection FILE | --enrolled URL] [--project-from remote].`;

/** Answers one hook call on this process's streams, then ends the process. */
export async function runHook(args: string[]): Promise<void> {
  let host: Host | undefined;
  let fail = blocked;
  let watchdog: NodeJS.Timeout | undefined;
  let serverDeadline = 0;
  // Whatever hangs, be it stdin, git or a name lookup, the hook ends by itself.
  const allowTime = (extraMs: number): void => {
    serverDeadline = now() + extraMs + SERVER_MS;
    clearTimeout(watchdog);
    const late = new ThroughlineError("UNAVAILABLE", "The hook did not finish in time.");
    watchdog = setTimeout(() => finish(fail(late), host), extraMs + WATCHDOG_MS);
  };
  allowTime(-Math.min(now(), 2_000));

  const answer = async (): Promise<HookReply> => {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const env = withProjectFrom(process.env, values["project-from"]);
    host = hostNamed(positionals.length === 1 ? positionals[0] : undefined, USAGE);
    const named = host;
    const link = (): Link => ({
      host: named,
      connection: hookConnection(named, values, env),
      env,
      callOptions: () => ({ timeoutMs: serverDeadline - now() }),
    });
    const hookFor = (payload: Payload): Hook => ({
      ...link(),
      payload,
      state: stateOf(named.name, payload.conversation, env),
    });
    // Not after a result that had trouble of its own.
    const catchUp = async (reply = NO_OBJECTION): Promise<HookReply> => {
      try {
        if (reply.notice === undefined) await sendUnsent(link());
      } catch {
        // They stay for a later hook.
      }
      return reply;
    };
    const recorder: Recorder = { host, env, hookFor };
    if (values.result !== undefined) return recordSaved(values.result, recorder).then(catchUp);
    if (values.end) fail = unrecorded;

    const fields = await readFields(process.stdin);
    const caller = HOSTS.find(({ borrower }) => borrower?.isCaller(fields, env));
    if (caller !== undefined && caller !== named) {
      host = caller;
      return values.end || caller.borrower?.hasOwnHook(fields, env) ? NO_OBJECTION : borrowed(caller, named, env);
    }
    const stage = values.end ? "end" : host.stageOf(fields);
    if (stage === undefined) return NO_OBJECTION;
    if (stage === "after") fail = unrecorded;

    const payload = host.payloadOf(fields);
    const withNotice = (reply: HookReply): HookReply =>
      reply.kind === "pass" ? { ...reply, notice: reply.notice ?? takeNotice(named, env) } : reply;
    if (stage === "start") {
      noteStart(payload, stateOf(host.name, payload.conversation, env));
      return payload.subagent === undefined ? withNotice(await greet(host, values, env)) : NO_OBJECTION;
    }
    // A container ends with its host, and takes every process with it.
    if (stage === "end") return settleResults(payload.conversation, () => true, recorder).then(() => catchUp());
    const hook = hookFor(payload);
    if (stage === "after") return recordResult(hook).then(catchUp);
    await settleResults(payload.conversation, (result) => comesAfter(hook, result), recorder);
    return withNotice(await beforeTool(hook, waitMsOf(values.wait ?? env.THROUGHLINE_WAIT), allowTime));
  };
  finish(await answer().catch((error: unknown) => fail(error)), host);
}

async function beforeTool(hook: Hook, waitMs: number, allowTime: (extraMs: number) => void): Promise<HookReply> {
  // Until the gate hears of a yes, its request could be used again, and the marks of its call are not set.
  const asking = sendUnsent(hook, ".yes").then(() => askGate(hook));
  // Only here: a call that the gate has stopped stays stopped, though the gate goes down during the wait.
  const first = await asking.catch((error: unknown) => {
    if (!isDown(error) || !onlyTalks(hook)) throw error;
  });
  if (first === undefined) return NO_OBJECTION;
  let { decision } = first;
  const prompt = decision.outcome === "REQUIRE_APPROVAL" && (await promptFor(hook, decision, first.asked));
  if (prompt) return prompt;
  if (decision.outcome === "REQUIRE_APPROVAL" && waitMs > 0) {
    process.stderr.write(`Throughline: waiting for approval at ${visible(decision.approval.url)}\n`);
    allowTime(waitMs);
    const { waitForApproval } = await import("../../client/wait-for-approval.ts");
    const status = await waitForApproval(hook.connection, decision.approval.id, { waitMs, outageMs: SERVER_MS });
    allowTime(0);
    // There is no second wait: a new request has a new link, which the host shows only once the hook has ended.
    if (status !== "PENDING") ({ decision } = await askGate(hook));
  }
  return replyTo(decision, hook.env);
}

/** A start or a resume leads to a new session at the next call. A compaction is neither, and may follow a `cd`. */
function noteStart({ isCompaction, cwd, subagent }: Payload, state: State): void {
  if (!isCompaction && subagent === undefined) {
    state.write("conversation", undefined, { start: cwd, run: randomUUID(), began: Date.now() - now() });
    state.prune();
  }
}

function waitMsOf(text: string | undefined): number {
  const seconds = Number(text ?? 0);
  if (!(seconds >= 0)) throw new SetupError(`The wait must be a number of seconds, not "${text}".`);
  return Math.min(seconds, MAX_WAIT_SECONDS) * 1000;
}

let isFinished = false;

function finish(reply: HookReply, host: Host | undefined): void {
  if (isFinished) return;
  isFinished = true;
  // With no host named, the reply is a failure, and exit code 2 is how hosts are told to block.
  const { exitCode, stdout, stderr } = host?.outputOf(reply) ?? { exitCode: 2, stderr: reply.reason };
  const text = stdout === undefined ? stderr : JSON.stringify(stdout);
  if (text === undefined) process.exit(exitCode);
  // A verdict that could not be written must not end as a silent 0.
  process[stdout === undefined ? "stderr" : "stdout"].write(`${text}\n`, (error) => process.exit(error ? 2 : exitCode));
}

/** Milliseconds since the process began. The `performance` global would load a module of its own. */
function now(): number {
  return process.uptime() * 1000;
}
