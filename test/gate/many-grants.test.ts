import { expect, onTestFinished, test } from "vitest";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

test("a task's 101st standing grant is refused, and its oldest still holds", async () => {
  const server = await startTestServer();
  onTestFinished(server.stop);
  const project = await newProject(server);
  const session = await project.open();
  const grant = (n) =>
    server.gql(
      project.approverKey,
      "mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }",
      {
        input: { sessionId: session.id, action: "deploy.run", targets: [`service-${n}`], validForSeconds: 600 },
      },
    );
  await grant(0);
  const [{ id }] = await Promise.all(Array.from({ length: 99 }, (_, n) => grant(n + 1)));
  await expect(grant(100)).rejects.toMatchObject({ code: "CONFLICT", message: expect.stringContaining("the limit") });
  expect((await session.authorize({ operation: { action: "deploy.run", targets: ["service-0"] } })).outcome).toBe(
    "ALLOW",
  );
  await server.gql(project.approverKey, "mutation ($id: ID!) { revokeStandingGrant(id: $id) { id } }", { id });
  await grant(100);
});
