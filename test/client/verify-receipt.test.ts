import { expect, test } from "vitest";
import { createClient, operationDigest, verifyReceipt } from "../../src/client/index.ts";
import { useAgentGate } from "../support/agent-gate.ts";

const newGate = useAgentGate();

const operation = { action: "payments.refund", targets: ["order/1"], params: { cents: 5, to: "é" }, snapshot: 7 };

async function setUp() {
  const gate = await newGate();
  const client = createClient({ url: gate.server.url, key: gate.key, account: { provider: "acme", id: "ana" } });
  const session = await client.openSession(gate.owner);
  const { decision } = await session.guard(operation, (permit) => permit, { onPending: ({ id }) => gate.approve(id) });
  const jwks: any = await (await fetch(new URL("/.well-known/jwks.json", gate.server.url))).json();
  return { project: gate.project, session, decision, token: decision.receipt.token as string, jwks };
}

test("accepts the gate's receipt for the same operation, whatever the order of its keys", async () => {
  const { token, jwks, project, session, decision } = await setUp();
  const rebuilt = { ...operation, params: { to: "é", cents: 5 }, snapshot: async () => 7 };
  expect(await verifyReceipt(token, { jwks, operation: rebuilt, project })).toEqual({
    id: decision.receipt.id,
    issuer: expect.any(String),
    issuedAt: expect.any(Date),
    expiresAt: expect.any(Date),
    caller: session.current.principal.caller,
    account: session.current.principal.account,
    sessionId: session.id,
    project,
    agent: "bot",
    task: "task",
    operationDigest: operationDigest(operation),
    contractDigest: session.current.contract.digest,
    approvalId: decision.approval?.id,
    policyRevision: decision.policyRevision,
    ledgerIndex: expect.any(Number),
  });
});
