// Agents and approvers that race each other across servers, and keep their own record of what they were told.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "../../src/client/transport.ts";

const AUTHORIZE = `mutation ($input: AuthorizeInput!) {
  authorize(input: $input) { id outcome replayed reasons { code } approval { id } receipt { id } } }`;

/** `random(n)` gives a seeded whole number below n. */
export async function startAgents({ servers, adminKey }, random) {
  const record = { answers: [], grants: new Map(), checkpoints: new Set(), errors: 0 };

  /** Tries any server until one answers, as a client behind a load balancer would. */
  async function call(key, query, variables) {
    for (;;) {
      try {
        const { url } = servers[random(servers.length)];
        return Object.values(await request({ url, key }, query, variables, { timeoutMs: 8_000 }))[0];
      } catch (error) {
        if (error.code !== "UNAVAILABLE") throw error;
        record.errors += 1;
        await sleep(50);
      }
    }
  }
  const admin = (query, variables?) => call(adminKey, query, variables);
  const { secret } = await admin(
    'mutation { createApiKey(input: { subject: "agents", permissions: [ACT] }) { secret } }',
  );

  async function newAgent(name) {
    const owner = { project: "shop", agent: name, role: "developer", task: name, thread: "main" };
    const open = "mutation ($input: OpenSessionInput!) { openSession(input: $input) { id } }";
    const input = { ...owner, contract: { workspace: "/srv/shop" } };
    const sessions = [await call(secret, open, { input }), await call(secret, open, { input })];

    /** `barredBy` names a revocation, a freeze, a mark or a closing that had returned before this call began. */
    async function authorize(question, barredBy = null) {
      const asked = { sessionId: sessions[random(2)].id, idempotencyKey: randomUUID(), ...question };
      const answer = await call(secret, AUTHORIZE, { input: asked });
      record.answers.push({ ...answer, barredBy });
      return answer;
    }

    /** All agents refund the same customer for a while, until its budget has run out. */
    function refund() {
      const params = { customer: `customer-${Math.floor(record.grants.size / 40)}`, amount: 20 + random(40) };
      return authorize({ operation: { action: "refund.create", params } });
    }

    /** A conversation of its own is marked and then closed, each while other calls are under way. */
    async function markAndClose() {
      const { id: sessionId } = await call(secret, open, { input: { ...input, thread: randomUUID() } });
      const ask = (action, barredBy?) =>
        authorize({ sessionId, operation: { action, targets: ["https://example.com/"] } }, barredBy);
      await Promise.all([ask("mail.send"), ask("net.fetch")]);
      await Promise.all([1, 2].map(() => ask("mail.send", `the mark on ${sessionId}`)));
      await call(secret, "mutation ($id: ID!) { closeSession(id: $id) { id } }", { id: sessionId });
      await ask("net.fetch", `the closing of ${sessionId}`);
    }

    /** One approval, from the request to more attempts at spending it than it has uses. */
    return async function story() {
      const operation = { action: "git.push", targets: [`origin/${randomUUID()}`] };
      const read = { operation: { action: "fs.read", targets: ["/srv/shop/README.md"] } };
      const { id } = (await authorize({ operation })).approval;
      const uses = 1 + random(3);
      await admin("mutation ($input: ApproveInput!) { approve(input: $input) { id } }", { input: { id, uses } });
      record.grants.set(id, uses);
      const race = (count, barredBy?) =>
        Promise.all(Array.from({ length: count }, () => authorize({ operation, approvalId: id }, barredBy)));

      const twist = random(8);
      if (twist === 0) {
        const revoking = admin("mutation ($id: ID!) { revokeApproval(id: $id) { id } }", { id });
        await Promise.all([race(uses - 1), revoking.then(() => race(2, `the revocation of ${id}`))]);
      } else if (twist === 1) {
        await authorize(read);
        const freezing = 'mutation ($agent: String) { freeze(input: { agent: $agent, reason: "drill" }) { id } }';
        const [{ id: freeze }] = await Promise.all([admin(freezing, { agent: name }), race(1), authorize(read)]);
        await Promise.all([race(1, freeze), authorize(read, freeze), authorize(read, freeze)]);
        // A freeze whose answer was lost has been set twice.
        const { nodes } = await admin("{ freezes(filter: { active: true }, first: 1000) { nodes { id agent } } }");
        for (const each of nodes.filter(({ agent }) => agent === name)) {
          await admin("mutation ($id: ID!) { liftFreeze(id: $id) { id } }", { id: each.id });
        }
      } else {
        const beside = twist === 2 ? markAndClose() : twist === 3 ? Promise.all([refund(), refund()]) : authorize(read);
        await Promise.all([race(uses + 1), beside]);
      }
      if (twist === 4) record.checkpoints.add((await admin("{ ledger { checkpoint } }")).checkpoint);
    };
  }

  return { record, admin, newAgent };
}
