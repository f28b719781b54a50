import { existsSync, statSync } from "node:fs";
import { type Command, parse } from "unbash";
import type { Connection } from "../../client/connection.ts";
import { messageOf } from "../../model/errors.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { accountInUse } from "../hooks/account.ts";
import { hookConnection, installationFile } from "../hooks/installation.ts";
import { optionalText } from "../hooks/payload.ts";
import { findViewer } from "../hooks/viewer.ts";
import { settingsFiles } from "../hosts/claude-code/identity.ts";
import { listCodexHooks } from "../hosts/codex/hooks.ts";
import type { Host } from "../hosts/host.ts";
import { HOST_TIMEOUT_SECONDS } from "../hosts/host.ts";
import { findWorkplace } from "../workplace/workplace.ts";
import { type HooksFile, handlersOf, hooksFilePath, isOurs, readHooksFile } from "./hooks-file.ts";

/** After a problem, calls are either not gated or all blocked. */
export type Finding = { level: "ok" | "warning" | "problem"; message: string };

type Setting = { host: Host; directory: string; env: NodeJS.ProcessEnv };

type Entry = { event: string; group: JsonObject; handler: JsonObject };

const ok = (message: string): Finding => ({ level: "ok", message });
const warning = (message: string): Finding => ({ level: "warning", message });
const problem = (message: string): Finding => ({ level: "problem", message });

/** Whether anything suggests that this host is meant to be gated. */
export function isSetUp(host: Host, directory: string, env: NodeJS.ProcessEnv): boolean {
  try {
    return existsSync(installationFile(host, env)) || entriesOf(host, filesOf({ host, directory, env })).length > 0;
  } catch {
    return true;
  }
}

/** Checks each link between the host and the gate, for an agent started in this directory. It records nothing. */
export async function diagnose(host: Host, directory: string, env: NodeJS.ProcessEnv): Promise<Finding[]> {
  const setting = { host, directory, env };
  const findings: Finding[] = [];
  for (const check of [checkHooks, host.name === "codex" ? checkCodex : checkClaudeCode, checkGate]) {
    try {
      for await (const finding of check(setting)) findings.push(finding);
    } catch (error) {
      const message = messageOf(error);
      if (!findings.some((known) => known.message === message)) findings.push(problem(message));
    }
  }
  return findings;
}

function* checkHooks(setting: Setting): Generator<Finding> {
  const { host, env } = setting;
  const entries = entriesOf(host, filesOf(setting));
  const remedy = `Run throughline install ${host.name}.`;
  const gates = entries.filter(({ event }) => event === "PreToolUse");
  const [gate] = gates;
  if (gate === undefined) {
    yield problem(`${hooksFilePath(host, env)} has no PreToolUse hook for Throughline, so nothing is gated. ${remedy}`);
    return;
  }
  const { group, handler } = gate;
  const words = wordsOf(handler);
  const gone = words.slice(0, words.indexOf("hook")).find((word) => word.startsWith("/") && !existsSync(word));
  const missing = host.events.filter((event) => !entries.some((entry) => entry.event === event));
  const isNarrowed = !/^(\*|\.\*)?$/.test(optionalText(group, "matcher") ?? "") || handler.if !== undefined;
  const faults = [
    gates.length > 1 && problem("The hook is set up twice, and one approval cannot serve both. Remove one."),
    gone !== undefined && problem(`The hook runs ${gone}, which is gone. ${remedy}`),
    isNarrowed && problem(`The hook is limited to some tools, so the others are not gated. ${remedy}`),
    handler.async === true && problem(`The hook is async, so the host does not wait for its answer. ${remedy}`),
    Number(handler.timeout) < HOST_TIMEOUT_SECONDS &&
      warning(`The host gives up on the hook after ${handler.timeout} s, and may then run the tool. ${remedy}`),
    missing.length > 0 && warning(`There is no hook for ${missing.join(" or ")}, so records are incomplete. ${remedy}`),
  ].filter((fault) => fault !== false);
  yield* faults.length > 0 ? faults : [ok("The hooks are in place.")];
}

function* checkClaudeCode(setting: Setting): Generator<Finding> {
  const deciding = filesOf(setting).find(({ settings }) => settings.disableAllHooks !== undefined);
  if (deciding?.settings.disableAllHooks === true) {
    yield problem(`${deciding.path} sets disableAllHooks, so nothing is gated. Remove that setting.`);
  }
  if (setting.env.CLAUDE_CODE_OAUTH_TOKEN) {
    yield warning(
      "Claude Code hides CLAUDE_CODE_OAUTH_TOKEN from hooks, which then attest the saved login or no account.",
    );
  }
}

async function* checkCodex(setting: Setting): AsyncGenerator<Finding> {
  const { host, directory, env } = setting;
  if (entriesOf(host, filesOf(setting)).length === 0) return;
  let listed: JsonObject[];
  try {
    listed = (await listCodexHooks(directory, env)).filter((hook) => isOurs(hook, host));
  } catch (error) {
    yield warning(`Could not ask Codex whether it trusts the hooks (${messageOf(error)}). Check with /hooks in Codex.`);
    return;
  }
  if (listed.length === 0) {
    yield problem("Codex does not load the hooks, so nothing is gated. Look for `hooks = false` in its config.toml.");
  } else if (listed.some(({ enabled, trustStatus }) => !enabled || !/^(trusted|managed)$/.test(String(trustStatus)))) {
    yield problem("Codex skips the hooks until you trust and enable them. Start Codex and run /hooks.");
  } else {
    yield ok("Codex trusts the hooks.");
  }
}

async function* checkGate(setting: Setting): AsyncGenerator<Finding> {
  const { host, directory, env } = setting;
  const gate = entriesOf(host, filesOf(setting)).find(({ event }) => event === "PreToolUse");
  const words = gate === undefined ? [] : wordsOf(gate.handler);
  const keyFile = words.includes("--connection") ? words[words.indexOf("--connection") + 1] : undefined;
  const connection: Connection = hookConnection(host, keyFile, env);
  if (keyFile !== undefined && (statSync(keyFile).mode & 0o077) !== 0) {
    yield warning(`Other users can read the key. Run chmod 600 ${keyFile}.`);
  }

  const viewer = await findViewer(connection, { retries: 0 }).catch((error: unknown) => {
    const isRefused = (error as { code?: string }).code === "UNAUTHENTICATED";
    const remedy = isRefused ? `Run throughline install ${host.name}.` : "Is throughline serve running?";
    throw new Error(`${messageOf(error)} Every call is blocked. ${remedy}`);
  });
  if (!viewer.permissions.includes("ACT")) {
    yield problem(`The key of ${viewer.caller} may not ACT, so every call is blocked. Give the hook an agent's key.`);
    return;
  }
  yield ok(`The gate at ${connection.url} knows the key as ${viewer.caller}.`);

  const { project, agent, role, task, workspace } = await findWorkplace({ directory, agent: host.name, env });
  const limits = {
    project: [project, viewer.projects],
    agent: [agent, viewer.agents],
    role: [role, viewer.roles],
  } as const;
  for (const [field, [value, allowed]] of Object.entries(limits)) {
    if (allowed?.includes(value) === false) yield problem(`The key is not for the ${field} "${value}".`);
  }
  yield workspace === undefined
    ? warning("This directory is too wide to be a workspace, so an agent started here must ask for every file.")
    : ok(`An agent started here works on project "${project}", task "${task}", in ${workspace}.`);

  const account = await accountInUse(host, directory, connection.key, env);
  if (account === undefined) {
    yield warning(`No ${host.title} login or key is visible to the hook, so a change of account would go unnoticed.`);
  } else if (!viewer.attests.includes(host.provider)) {
    yield warning(`The key may not attest "${host.provider}" accounts, so records name no account.`);
  } else {
    yield ok(`Calls are attested as ${host.provider} account ${account.id}.`);
  }
}

function filesOf({ host, directory, env }: Setting): HooksFile[] {
  const paths = host.name === "codex" ? [hooksFilePath(host, env)] : settingsFiles(directory, env);
  return paths.map(readHooksFile);
}

function entriesOf(host: Host, files: HooksFile[]): Entry[] {
  return files
    .flatMap(({ hooks }) => Object.entries(hooks))
    .flatMap(([event, groups]) =>
      (Array.isArray(groups) ? groups.filter(isJsonObject) : []).flatMap((group) =>
        handlersOf(group).flatMap((handler) => (isOurs(handler, host) ? [{ event, group, handler }] : [])),
      ),
    );
}

/** The words of a handler's first command. */
function wordsOf(handler: JsonObject): string[] {
  const node = parse(String(handler.command)).commands[0]?.command;
  const first = node?.type === "AndOr" ? node.commands[0] : node;
  if (first?.type !== "Command") return [];
  const { name, args }: Command = first;
  return [name, ...args].flatMap((word) => (word?.type === "Word" ? word.value : []));
}
