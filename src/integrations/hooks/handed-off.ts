// The agent does not wait for a result to be recorded. The shell saves the payload, and starts a hook that outlives the
// host: a host's own asynchronous hooks are killed when it exits. Whichever hook renames the file first records it.
import { lstatSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pause } from "../../client/deadline.ts";
import type { HookReply, Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/lookup.ts";
import { hooksDirectory } from "./local-files.ts";
import { leaveNotice } from "./notices.ts";
import { type Payload, readFields } from "./payload.ts";
import { recordResult } from "./record-result.ts";
import { unrecorded } from "./replies.ts";
import type { Hook } from "./session.ts";
import { quietly } from "./state.ts";

/**
 * For `sh -c`, with the host's name and then the hook's words. Where it cannot save the payload, the agent waits for the
 * hook. The PATH has no say in what it runs, macOS has no setsid, and some hosts take silence for a failure.
 */
export const HAND_OFF: string = [
  "tl_file=~/.throughline/hooks/results/$0.$$",
  "umask 77",
  "set -C",
  'true 2>/dev/null >"$tl_file" || exec "$@"',
  'command -p cat >>"$tl_file"',
  '$(command -pv setsid) "$@" --result "$tl_file" >/dev/null 2>&1 & echo {}',
].join("; ");

/** HOST.SHELL, and then .HOOK once it is taken: the last two are process ids. */
const NAME = /^(.*\/[a-z-]+\.\d+)(?:\.(\d+))?$/s;

/** No hook that records runs for this long. */
const ABANDONED_MS = 10_000;

/** A payload holds the tool's output. */
const KEEP_MS = 86_400_000;

const POLL_MS = 5;

export type Recorder = { host: Host; env: NodeJS.ProcessEnv; hookFor(payload: Payload): Hook };

/** Records a saved result, unless another hook has taken it. What it has to tell is left for the host's next hook. */
export async function recordSaved(file: string, { host, env, hookFor }: Recorder): Promise<HookReply | undefined> {
  const taken = `${NAME.exec(file)?.[1]}.${process.pid}`;
  if (!NAME.test(file) || quietly(() => renameSync(file, taken) ?? true) === undefined) return undefined;
  const record = async (): Promise<HookReply | undefined> => {
    const payload = await resultIn(taken, host, env);
    return payload && recordResult(hookFor(payload));
  };
  const reply = await record().catch(unrecorded);
  leaveNotice(host, env, reply);
  rmSync(taken, { force: true });
  return reply;
}

/**
 * Returns once this conversation has no saved result that is `isDue`, nor one whose hook was killed. It records those
 * that no other hook is at work on.
 */
export async function settleResults(
  conversation: string,
  isDue: (result: Payload) => boolean,
  recorder: Recorder,
): Promise<void> {
  const { host, env } = recorder;
  for (;;) {
    let isSettled = true;
    for (const { file, age } of savedFiles(host, env)) {
      // One that cannot be read has just been taken, or is still being written, and then its host waits for it.
      const result = await resultIn(file, host, env).catch((error) => (error.code === "ENOENT" ? "moved" : undefined));
      if (result === "moved") isSettled = false;
      if (typeof result !== "object" || result.conversation !== conversation) continue;
      const holder = NAME.exec(file)?.[2];
      const isAbandoned = age > ABANDONED_MS || (holder !== undefined && !isRunning(Number(holder)));
      if (!isAbandoned && !isDue(result)) continue;
      isSettled = false;
      if (isAbandoned || holder === undefined) await recordSaved(file, recorder);
    }
    if (isSettled) return;
    await pause(POLL_MS);
  }
}

/**
 * Whether this call must not be asked about before that result is recorded. A result with no receipt may spend a yes at
 * the terminal, and where a host gives calls no id, the same call again would replace the note of its receipt.
 */
export function comesAfter({ host, payload, state }: Hook, result: Payload): boolean {
  const id = quietly(() => host.toolCallOf(result).id);
  return id === undefined || id === host.toolCallOf(payload).id || state.read("call", id) === undefined;
}

function savedFiles(host: Host, env: NodeJS.ProcessEnv): { file: string; age: number }[] {
  const directory = join(hooksDirectory(env), "results");
  const names = quietly(() => readdirSync(directory));
  if (names === undefined) quietly(() => mkdirSync(directory, { recursive: true, mode: 0o700 }));
  return (names ?? []).flatMap((name) => {
    const file = join(directory, name);
    if (!name.startsWith(`${host.name}.`) || !NAME.test(file)) return [];
    const stats = quietly(() => lstatSync(file));
    if (stats?.isFile() === false) return [];
    // Renaming a file counts as a change.
    const age = stats === undefined ? 0 : Date.now() - stats.ctimeMs;
    if (age < KEEP_MS) return [{ file, age }];
    quietly(() => rmSync(file));
    return [];
  });
}

/** Undefined if it is no result, or that of a host which borrows this one's hooks. */
async function resultIn(file: string, host: Host, env: NodeJS.ProcessEnv): Promise<Payload | undefined> {
  const fields = await readFields([readFileSync(file)]);
  const isBorrowed = HOSTS.some((other) => other !== host && other.borrower?.isCaller(fields, env));
  return !isBorrowed && host.stageOf(fields) === "after" ? host.payloadOf(fields) : undefined;
}

function isRunning(pid: number): boolean {
  return quietly(() => process.kill(pid, 0)) === true;
}
