import { expect, vi } from "vitest";
import { newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { readMessage, SLACK_ENV } from "../support/slack.ts";

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** A server whose app talks to the stand-in, once it has connected. */
export async function startWithSlack(slack, app, { config, ...options } = {}) {
  const server = await startTestServer({
    config: { ...config, slack: { apiUrl: slack.apiUrl, ...app } },
    env: SLACK_ENV,
    ...options,
  });
  await eventually(() => expect(server.logged.map(({ fields }) => fields)).toContain("Connected to Slack."));
  return server;
}

/** Asks for an operation in a project, and returns the request's id with the session that asked. */
export async function ask(server, project, operation = PUSH, agentKey = {}) {
  const agent = await newProject(server, agentKey);
  const session = await agent.open({ project, task: agent.owner.project });
  return { id: (await session.authorize({ operation })).approval.id, session };
}

export const messagesAbout = (slack, channel, id) => slack.messagesIn(channel).filter(({ text }) => text.includes(id));

/** The first message about a request, once it has arrived. */
export const arrival = (slack, channel, id) =>
  eventually(() => {
    const [message] = messagesAbout(slack, channel, id);
    expect(message).toBeDefined();
    return message;
  });

export const shows = (message, text) => eventually(() => expect(readMessage(message)).toContain(text));
