import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { startFaultyProxy } from "./faulty-proxy.ts";
import { GIT_ENV, temporaryDirectory } from "./git.ts";
import { startTestServer } from "./server.ts";

export const CLI = packagePath("dist/src/cli/main.js");

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** One real server for the file. The function returned gives a test its own project, key and proxy. */
export function useAgentGate(options?: Parameters<typeof startTestServer>[0]) {
  let server: Awaited<ReturnType<typeof startTestServer>>;
  beforeAll(async () => {
    server = await startTestServer(options);
  });
  afterAll(() => server?.stop());

  return async (project = `shop-${randomUUID()}`) => {
    const key = await server.createKey({ subject: "agent", permissions: ["ACT"], attests: ["acme"] });
    const proxy = await startFaultyProxy(server.url);
    const admin = (query: string, variables = {}) => server.gql(server.adminKey, query, variables);
    const decisions = async () => {
      const { edges } = await admin(
        `query($project: String!) { decisions(filter: {project: $project}, first: 100) { edges { node {
          outcome reasons { code } operation { action targets params snapshot } approval { id status url }
          session { id agent task resumes { id } parent { id } closedAt }
        } } } }`,
        { project },
      );
      return edges.map((edge: any) => edge.node).reverse();
    };
    return {
      server,
      key,
      proxy,
      project,
      admin,
      decisions,
      owner: { project, agent: "bot", role: "developer", task: "task", thread: "main" },
      env: {
        ...GIT_ENV,
        HOME: temporaryDirectory(),
        THROUGHLINE_URL: proxy.url,
        THROUGHLINE_KEY: key,
        THROUGHLINE_PROJECT: project,
      },
      /** The decision that filed a request which is still pending, once there is one. */
      pending: () =>
        eventually(async () => {
          const found = (await decisions()).findLast((each: any) => each.approval?.status === "PENDING");
          if (!found) throw new Error("No request is pending.");
          return found;
        }),
      approve: (id: string) => admin("mutation($id: ID!) { approve(input: {id: $id}) { id } }", { id }),
      reject: (id: string, comment = "Not today") =>
        admin("mutation($id: ID!, $comment: String) { reject(id: $id, comment: $comment) { id } }", { id, comment }),
      status: async (id: string) => (await admin("query($id: ID!) { approval(id: $id) { status } }", { id })).status,
    };
  };
}

/** A program whose output is collected. It is ended with the test. */
export function start(program: string, args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const child = spawn(program, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  onTestFinished(() => void child.kill());
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, ...output }));
  return { child, output, ended };
}
