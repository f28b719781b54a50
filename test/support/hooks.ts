import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { request } from "../../src/client/transport.ts";
import { PROGRAM } from "../../src/integrations/hooks/wait-command.ts";
import { GIT_ENV, makeRepository, temporaryDirectory } from "./git.ts";

type Env = Record<string, string | undefined>;
type Gate = { url: string; adminKey: string };

/** Starts a program with this environment and no other. With `input: null`, its stdin stays open. */
export function start(command: string[], options: { cwd: string; env: Env; input?: string | Buffer | null }) {
  const [program, ...args] = command;
  const child = spawn(program, args, { cwd: options.cwd, env: options.env, timeout: 120_000 });
  child.stdin.on("error", () => {});
  if (options.input !== null) child.stdin.end(options.input);
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const ended = Promise.all([text(child.stdout), once(child, "close")]);
  return Object.assign(
    ended.then(([stdout, [code]]) => ({ code, stdout, stderr })),
    { child },
  );
}

export const throughline = (args: string[], options: Parameters<typeof start>[1]) =>
  start([process.execPath, PROGRAM, ...args], options);

/** Reads a hook's ending as both hosts do: whatever is not an explicit block lets the tool run. */
export function verdictOf({ code, stdout, stderr }: { code: number; stdout: string; stderr: string }) {
  const output = code === 0 && stdout !== "" ? JSON.parse(stdout) : {};
  const { permissionDecision, permissionDecisionReason } = output.hookSpecificOutput ?? {};
  const blocked = (code === 2 && stderr.trim() !== "") || permissionDecision === "deny";
  const reason: string = permissionDecisionReason ?? stderr;
  return { blocked, reason, permissionDecision, shown: output.systemMessage, approvalId: approvalIdIn(reason) };
}

export const approvalIdIn = (reason: string) => reason.match(/run: .* wait (\S+)$/m)?.[1];

/** What a person does and sees at the gate. */
export function personAt({ url, adminKey }: Gate) {
  const ask = (query: string, variables = {}) => request({ url, key: adminKey }, query, variables);
  return {
    ask,
    approve: (id: string) => ask("mutation($id: ID!) { approve(input: { id: $id }) { id } }", { id }),
    reject: (id: string, comment: string) =>
      ask("mutation($id: ID!, $comment: String) { reject(id: $id, comment: $comment) { id } }", { id, comment }),
    approval: async (id: string) =>
      (await ask("query($id: ID!) { approval(id: $id) { status url justification operation { snapshot } } }", { id }))
        .approval,
    /** Oldest first. */
    async invocations(project: string) {
      const { invocations } = await ask(
        `query($project: String) { invocations(filter: { project: $project }, first: 100) { edges { node {
          name binding result operationDigest evidence reasons { code } receipt { id } session { id }
        } } } }`,
        { project },
      );
      return invocations.edges.map(({ node }) => node).reverse();
    },
    /** Oldest first. */
    async decisions(project: string) {
      const { decisions } = await ask(
        `query($project: String) { decisions(filter: { project: $project }, first: 100) { edges { node {
          outcome reasons { code } receipt { id } operation { action targets params snapshot digest }
          session {
            id project agent role task thread conversation resumes { id } parent { id } contract { workspace }
            principal { account { provider id organization assurance } }
          }
        } } } }`,
        { project },
      );
      return decisions.edges.map(({ node }) => node).reverse();
    },
  };
}

/** A temporary home with a repository in it, whose name is a project that no other test uses. */
export function makeHome() {
  const home = temporaryDirectory();
  const project = `shop-${randomUUID().slice(0, 8)}`;
  return { home, project, ...makeRepository(home, project), env: { ...GIT_ENV, HOME: home } as Env };
}

/** A payload in the form that both real hosts were seen to send. */
export function payload(cwd: string, tool: string, input: unknown, fields: object = {}) {
  return {
    session_id: "conversation-1",
    cwd,
    hook_event_name: "PreToolUse",
    permission_mode: "default",
    tool_name: tool,
    tool_input: input,
    tool_use_id: `call_${randomUUID()}`,
    ...fields,
  };
}
