// The people and agents of the sample data. Each acts through the API, with a key of their own.
import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type AgentSession, type Client, createClient, type Decision, type Intent } from "../../client/index.ts";
import type { CreateApiKeyInput } from "../../client/schema.generated.ts";
import { request } from "../../client/transport.ts";
import { agentOn, type Stage } from "./stage.ts";

const APPROVE = graphql("mutation ($input: ApproveInput!) { approve(input: $input) { id } }");

const REJECT = graphql("mutation ($id: ID!, $comment: String) { reject(id: $id, comment: $comment) { id } }");

export type Team = Stage & {
  releaseManager: Connection;
  security: Connection;
  /** An agent's host, logged in to this account. */
  host(account: string): Client;
  start(account: string, project: string, task: string, goal: string): Promise<AgentSession>;
};

export async function hire(stage: Stage): Promise<Team> {
  const person = (subject: string, rest: Omit<CreateApiKeyInput, "subject">): Promise<Connection> =>
    stage.holder({ subject, ...rest });
  const runner = await person("build-runner", { permissions: ["ACT"], attests: ["openai"] });
  await person("auditor", { permissions: ["AUDIT"], projects: ["billing"] });
  const isRunner = (account: string): boolean => account.startsWith("ci-");
  const providerOf = (account: string): string => (isRunner(account) ? "openai" : "anthropic");
  const host = (id: string): Client =>
    createClient({ ...(isRunner(id) ? runner : stage.agent), account: { provider: providerOf(id), id } });
  return {
    ...stage,
    releaseManager: await person("release-manager", { permissions: ["APPROVE"], groups: ["release"] }),
    security: await person("security-team", { permissions: ["APPROVE", "AUDIT", "EDIT_POLICY", "ADMIN"] }),
    host,
    start: (account, project, task, goal) =>
      host(account).openSession({
        ...{ project, task, agent: agentOn(providerOf(account)), role: "developer", thread: "main" },
        conversation: `chat-${task}`,
        contract: { workspace: `/srv/${project}`, host: isRunner(account) ? "runner-3" : "dev-laptop-12", goal },
      }),
  };
}

export function command(session: AgentSession, text: string): Intent {
  return { action: "shell.exec", params: { command: text, cwd: session.current.contract.workspace } };
}

export function push(branch: string, commit: string): Intent {
  return { action: "git.push", targets: [`origin/${branch}`], snapshot: { commit } };
}

/** Asks, and if it is allowed, records a run that went well. */
export async function run(session: AgentSession, intent: Intent, justification?: string): Promise<Decision> {
  const decision = await session.authorize(intent, { justification });
  if (decision.outcome !== "ALLOW") return decision;
  const proof = { receiptId: decision.receipt.id, operationDigest: decision.operation.digest };
  await session.record({ name: intent.action, result: "SUCCEEDED", evidence: { exitCode: 0 }, ...proof });
  return decision;
}

export async function approve(person: Connection, decision: Decision, comment?: string): Promise<void> {
  await request(person, APPROVE, { input: { id: requestOf(decision), comment } });
}

export async function reject(person: Connection, decision: Decision, comment: string): Promise<void> {
  await request(person, REJECT, { id: requestOf(decision), comment });
}

function requestOf({ outcome, approval }: Decision): string {
  if (outcome !== "REQUIRE_APPROVAL")
    throw new Error(`The demo expected a request, and the server answered ${outcome}.`);
  return approval.id;
}
