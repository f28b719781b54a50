// The loads that agents put on Throughline. Each connection is one agent, with a key and a task of its own.
import { randomUUID } from "node:crypto";
import { request } from "../../dist/src/client/transport.js";
import { digestsOf, toOperation } from "../../dist/src/model/operation.js";
import { httpRequest } from "./load.mjs";
import { ACCOUNT, CASES, OWNER, WORKSPACE } from "./workload.mjs";

export const AGENTS = 32;
export const BATCH = 20;

const ANSWER = "{ id outcome reasons { code message } approval { id } receipt { id } }";
export const AUTHORIZE = `mutation ($input: AuthorizeInput!) { authorize(input: $input) ${ANSWER} }`;
export const AUTHORIZE_MANY = `mutation ($inputs: [AuthorizeInput!]!) { authorizeMany(inputs: $inputs) ${ANSWER} }`;
const APPROVE = "mutation ($input: ApproveInput!) { approve(input: $input) { status } }";
const RECORD = "mutation ($input: RecordInvocationInput!) { recordInvocation(input: $input) { id binding } }";

const DIGESTS = CASES.map(({ operation }) => digestsOf(toOperation(operation)).operation);

export async function enrolAgent(url, adminKey, name) {
  const { createApiKey } = await request(
    { url, key: adminKey },
    "mutation ($input: CreateApiKeyInput!) { createApiKey(input: $input) { secret } }",
    { input: { subject: name, permissions: ["ACT"], attests: [ACCOUNT.provider] } },
  );
  const key = createApiKey.secret;
  const owner = { ...OWNER, task: `${OWNER.task}-${name}` };
  const { openSession } = await request(
    { url, key },
    "mutation ($input: OpenSessionInput!) { openSession(input: $input) { id } }",
    { input: { ...owner, account: ACCOUNT, contract: { workspace: WORKSPACE } } },
  );
  const sessionId = openSession.id;
  const inputOf = (operation) => ({ sessionId, account: ACCOUNT, operation, idempotencyKey: randomUUID() });
  const post = (query, variables) => httpRequest(url, { query, variables }, { authorization: `Bearer ${key}` });
  return { key, owner, sessionId, inputOf, post };
}

export async function agentTurns(url, adminKey) {
  const agents = [];
  for (let n = 0; n < AGENTS; n++) {
    const agent = await enrolAgent(url, adminKey, `agent-${n}`);
    const inputs = CASES.map(({ operation }) => agent.inputOf(operation));
    const singles = inputs.map((input) => agent.post(AUTHORIZE, { input }));
    const batches = inBatches(inputs).map((some) => agent.post(AUTHORIZE_MANY, { inputs: some }));
    agents.push({ ...agent, singles, batches });
  }
  const batchOutcomes = inBatches(CASES.map(outcomeText)).map((outcomes) => outcomes.join());

  async function decide(send, n, agent) {
    const body = await send(agents[agent].singles[n % CASES.length]);
    const expected = outcomeText(CASES[n % CASES.length]);
    if (!body.includes(expected)) throw new Error(`Expected ${expected} in ${body}`);
    return body;
  }

  return {
    async turn(send, n, agent) {
      await decide(send, n, agent);
      return 1;
    },
    /** A call that is denied runs nothing, and so is not counted. */
    async toolCallTurn(send, n, agent) {
      const { receipt } = JSON.parse(await decide(send, n, agent)).data.authorize;
      if (!receipt) return 0;
      const { owner, sessionId, post } = agents[agent];
      const { role: _, ...claimed } = owner;
      const ran = {
        name: "Bash",
        result: "SUCCEEDED",
        operationDigest: DIGESTS[n % CASES.length],
        receiptId: receipt.id,
      };
      const input = { ...claimed, ...ran, sessionId, account: ACCOUNT, idempotencyKey: receipt.id };
      const body = await send(post(RECORD, { input }));
      if (!body.includes('"binding":"VERIFIED"')) throw new Error(`A run was not tied to its session: ${body}`);
      return 1;
    },
    async batchTurn(send, n, agent) {
      const position = n % batchOutcomes.length;
      const body = await send(agents[agent].batches[position]);
      if (body.match(/"outcome":"\w+"/g)?.join() !== batchOutcomes[position])
        throw new Error(`A batch was answered wrongly: ${body}`);
      return BATCH;
    },
    async cycleTurn(send, _, agent) {
      const { inputOf, post } = agents[agent];
      const operation = { action: "git.push", targets: [`origin/${randomUUID()}`], snapshot: { head: "4f2a9c1" } };
      const ask = async () => JSON.parse(await send(post(AUTHORIZE, { input: inputOf(operation) }))).data.authorize;
      const { id } = (await ask()).approval;
      await send(
        httpRequest(url, { query: APPROVE, variables: { input: { id } } }, { authorization: `Bearer ${adminKey}` }),
      );
      const { outcome, approval } = await ask();
      if (outcome !== "ALLOW" || approval.id !== id) throw new Error(`Approval ${id} was not spent.`);
      return 1;
    },
  };
}

function inBatches(items) {
  return Array.from({ length: items.length / BATCH }, (_, n) => items.slice(n * BATCH, (n + 1) * BATCH));
}

function outcomeText({ outcome }) {
  return `"outcome":"${outcome}"`;
}
