// A mutation goes the short way or through Yoga by its Accept header. Both must give the same answers.
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

const server = await startTestServer();
afterAll(server.stop);

const DIRECT = "application/json";
const YOGA = "application/graphql-response+json";

const ANSWER = `{ __typename outcome replayed reasons { code } ...Rest }`;
const REST = `fragment Rest on Decision { operation { digest targets params snapshot } justification said: continuity { authority { status } }
  approval { status usesSpent } receipt { principal { account { id } } session { task } } }`;
const ONE = `mutation ($input: AuthorizeInput!) { authorize(input: $input) ${ANSWER} } ${REST}`;
const MANY = `mutation ($inputs: [AuthorizeInput!]!) { authorizeMany(inputs: $inputs) ${ANSWER} } ${REST}`;

async function post(accept, key, body) {
  const headers = { accept, "content-type": "application/json", authorization: `Bearer ${key}` };
  const response = await fetch(server.url, { method: "POST", headers, body });
  return {
    status: response.status,
    type: response.headers.get("content-type").split(";")[0],
    ...(await response.json()),
  };
}

async function story(accept) {
  const project = await newProject(server, { subject: "same-name" });
  const { session } = await project.approved();
  const input = (operation, extra?) => ({ sessionId: session.id, operation, ...extra });
  const send = (query, variables, key = project.agentKey) => post(accept, key, JSON.stringify({ query, variables }));
  return [
    await send(ONE, { input: input(READ, { justification: "é\0" }) }),
    await send(ONE, { input: input(PUSH, { idempotencyKey: "k" }) }),
    await send(ONE, { input: input(PUSH, { idempotencyKey: "k" }) }),
    await send(ONE, { input: input(READ, { idempotencyKey: "k" }) }),
    await send(ONE, { input: input({ action: "fs.delete", targets: "/" }) }),
    await send(ONE, { input: input(READ, { sessionId: "" }) }),
    await send(ONE, { input: input(READ, { account: { provider: "other", id: "a" } }) }),
    await send(ONE, { input: input({ action: " " }) }),
    await send(ONE, { input: input(READ, { sessionId: "s", colour: "red" }) }),
    await send(ONE, {}),
    await send(ONE, { input: input(READ) }, server.adminKey),
    await send(ONE, { input: input(READ) }, "tl_unknown"),
    await send(MANY, {
      inputs: [input(READ), input({ action: "" }), input(PUSH), input({ action: "fs.delete", targets: ["/"] })],
    }),
  ];
}

test("both ways give the same answers and refusals", async () => {
  const [direct, yoga] = [await story(DIRECT), await story(YOGA)];
  expect([direct[0].type, yoga[0].type]).toEqual([DIRECT, YOGA]);
  const untyped = (answers) => answers.map((answer) => ({ ...answer, type: undefined }));
  expect(untyped(direct)).toEqual(untyped(yoga));
  expect(direct.slice(0, -1).map(({ data, errors }) => errors?.[0].extensions.code ?? data.authorize.outcome)).toEqual([
    ...["ALLOW", "ALLOW", "ALLOW", "CONFLICT", "DENY", "DENY", "FORBIDDEN"],
    ...["BAD_USER_INPUT", "BAD_USER_INPUT", "BAD_USER_INPUT", "FORBIDDEN", "UNAUTHENTICATED"],
  ]);
});

test("each call of a batch is judged on its own", async () => {
  const { data, errors } = (await story(DIRECT)).at(-1);
  expect(data.authorizeMany.map((decision) => decision?.outcome)).toEqual([
    "ALLOW",
    undefined,
    "REQUIRE_APPROVAL",
    "DENY",
  ]);
  expect(errors).toMatchObject([{ path: ["authorizeMany", 1], extensions: { code: "BAD_USER_INPUT" } }]);
});

test("a batch spends one approval once", async () => {
  const project = await newProject(server);
  const { session, approvalId } = await project.approved();
  const inputs = Array(20).fill({ sessionId: session.id, operation: PUSH, approvalId });
  const decisions = await server.gql(project.agentKey, MANY, { inputs });
  expect(decisions.filter(({ outcome }) => outcome === "ALLOW")).toHaveLength(1);
});

test("a damaged request for a forbidden operation is never allowed, and never a failure of the server", async () => {
  const project = await newProject(server);
  const input = {
    sessionId: (await project.open()).id,
    operation: { action: "fs.delete", targets: ["/"], params: { n: [1] } },
  };
  const whole = Buffer.from(JSON.stringify({ query: ONE, variables: { input } }));
  const scraps = fc.oneof(
    fc.uint8Array({ maxLength: 3 }),
    fc.constantFrom("{", "}", "[", '"', "\\ud800", "null", "1e999", "\\u0000", "$", "..."),
  );
  const damage = fc.tuple(fc.nat(whole.length), fc.nat(6), scraps, fc.constantFrom(DIRECT, YOGA));
  await fc.assert(
    fc.asyncProperty(damage, async ([at, cut, scrap, accept]) => {
      const body = Buffer.concat([whole.subarray(0, at), Buffer.from(scrap), whole.subarray(at + cut)]);
      const { data, errors } = await post(accept, project.agentKey, body);
      expect(errors?.[0].extensions.code ?? data.authorize.outcome).not.toMatch(/^(ALLOW|UNAVAILABLE)$/);
    }),
    { seed: 8, numRuns: 400 },
  );
});

test.each(["*/*", "multipart/mixed, text/event-stream"])(
  "a subscription that accepts %s gets events",
  async (accept) => {
    const headers = { accept, "content-type": "application/json", authorization: `Bearer ${server.adminKey}` };
    const body = JSON.stringify({ query: "subscription { approvalsChanged { id } }" });
    const response = await fetch(server.url, { method: "POST", headers, body });
    await response.body.cancel();
    expect(response.headers.get("content-type")).toBe("text/event-stream");
  },
);
