import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, test, vi } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { CLI, start, useAgentGate } from "../support/agent-gate.ts";

const { publicKey, privateKey } = await generateKeyPair("ES256");
const issuer = { issuer: "https://id.example.com", audience: "gate", provider: "corp", organizationClaim: "org" };
const newGate = useAgentGate({ config: { issuers: [{ ...issuer, jwks: { keys: [await exportJWK(publicKey)] } }] } });

const sign = (claims: object) =>
  new SignJWT({ iss: issuer.issuer, aud: issuer.audience, jti: randomUUID(), sub: "ana", org: "a", ...claims })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("10m")
    .sign(privateKey);

const NOTE = { action: "agent.note", targets: ["todo"] };
const REFUND = { action: "payments.refund", targets: ["order/1"] };
const contract = { workspace: "/srv/shop", host: "test", tools: ["refund"], goal: "Close the ticket" };

async function setUp() {
  const gate = await newGate();
  const login = { provider: "acme", id: "ana" };
  const connect = () => createClient({ url: gate.proxy.url, key: gate.key, account: async () => login, retries: 1 });
  const session = await connect().openSession({ ...gate.owner, conversation: "chat-1", contract });
  return { ...gate, login, connect, session, fn: vi.fn() };
}

test("a resumed session keeps the conversation and contract, and spends the earlier approval", async () => {
  const { session, connect, approve, fn } = await setUp();
  const approval: any = await session.requestApproval(REFUND);
  await session.close();
  await approve(approval.id);
  const resumed = await connect().resumeSession(session.id, { task: undefined });
  expect(resumed.id).not.toBe(session.id);
  expect(resumed.current).toEqual({ ...session.current, id: resumed.id });
  await resumed.guard(REFUND, fn, { waitMs: 0 });
  expect(fn).toHaveBeenCalledOnce();
});

test("an unknown session cannot be resumed", async () => {
  const { connect } = await setUp();
  await expect(connect().resumeSession("nothing")).rejects.toMatchObject({ code: "NOT_FOUND" });
});

test("a change of account opens one resuming session, in which the approval does not hold", async () => {
  const { session, login, approve, proxy, fn } = await setUp();
  const first = session.id;
  await approve(((await session.requestApproval(REFUND)) as any).id);
  login.id = "ben";
  await Promise.all([1, 2, 3].map(() => session.guard(NOTE, () => {})));
  expect(proxy.inputs("openSession").slice(1)).toMatchObject([{ resumes: first, account: { id: "ben" } }]);
  expect(session.current).toMatchObject({ conversation: "chat-1", principal: { account: { id: "ben" } } });
  const error = await session.guard(REFUND, fn, { waitMs: 0 }).catch((e) => e);
  expect(error.reasons.map(({ code }: any) => code)).toContain("PRINCIPAL_CHANGED");
  expect(fn).not.toHaveBeenCalled();
});

test("the account is read again after a wait", async () => {
  const { session, login, approve, reject, fn } = await setUp();
  const onPending = vi.fn(({ id }, _decision) => (login.id === "ana" ? switchThenApprove(id) : reject(id)));
  const switchThenApprove = (id: string) => {
    login.id = "ben";
    return approve(id);
  };
  await expect(session.guard(REFUND, fn, { onPending })).rejects.toMatchObject({ code: "REJECTED" });
  expect(onPending.mock.calls[1][1].continuity.principal.status).toBe("BROKEN");
  expect(fn).not.toHaveBeenCalled();
});

test("a run is recorded under the account that was allowed it", async () => {
  const { session, login, proxy } = await setUp();
  const onRecordError = vi.fn();
  await session.guard(NOTE, () => Object.assign(login, { id: "ben" }), { onRecordError });
  expect(proxy.inputs("recordInvocation")).toMatchObject([{ account: { id: "ana" } }]);
  expect(onRecordError).not.toHaveBeenCalled();
});

test("an account that is refused stops the call, and the next call recovers", async () => {
  const { session, login, fn } = await setUp();
  login.provider = "unentitled";
  await expect(session.guard(NOTE, fn)).rejects.toMatchObject({ code: "FORBIDDEN" });
  expect(fn).not.toHaveBeenCalled();
  login.provider = "acme";
  await session.guard(NOTE, fn);
  expect(fn).toHaveBeenCalledOnce();
});

test("a closed session is not reopened by a change of account", async () => {
  const { session, login, fn, proxy } = await setUp();
  await session.close();
  login.id = "ben";
  await expect(session.guard(NOTE, fn)).rejects.toMatchObject({ code: "DENIED" });
  expect(proxy.inputs("openSession")).toHaveLength(1);
});

test("a sub-agent has its own session under its parent, and cannot spend the parent's approval", async () => {
  const { session, approve, decisions, login, fn } = await setUp();
  await approve(((await session.requestApproval(REFUND)) as any).id);
  const child = await session.openSubAgent({ agent: "researcher" });
  expect(child.current).toMatchObject({ agent: "researcher", task: "task", contract: { workspace: "/srv/shop" } });
  await expect(child.guard(REFUND, fn, { waitMs: 0 })).rejects.toMatchObject({ code: "PENDING" });
  login.id = "ben";
  await child.guard(NOTE, fn);
  expect((await decisions()).at(-1).session).toMatchObject({ id: child.id, parent: { id: session.id } });
});

test("a lost answer to openSession is retried under one key", async () => {
  const { connect, proxy, owner } = await setUp();
  proxy.spoil("openSession", "lose", 1);
  await connect().openSession(owner);
  const [, lost, retried] = proxy.inputs("openSession");
  expect(retried).toEqual(lost);
  expect(lost.idempotencyKey).toEqual(expect.any(String));
});

test("a renewed token keeps its session and records the run; another subject or organization does not", async () => {
  const { proxy, key, owner } = await newGate();
  let claims = {};
  const client = createClient({ url: proxy.url, key, account: async () => ({ token: await sign(claims) }) });
  const session = await client.openSession(owner);
  const onRecordError = vi.fn();
  const ids = [session.id];
  for (claims of [{}, { org: "b" }, { org: "b", sub: "ben" }]) {
    ids.push(await session.guard(NOTE, () => session.id, { onRecordError }));
  }
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 0, 2, 3]);
  expect(session.current.principal.account).toMatchObject({ id: "ben", organization: "b", assurance: "VERIFIED" });
  expect(proxy.inputs("recordInvocation")[0].account).not.toEqual(proxy.inputs("authorize")[0].account);
  expect(onRecordError).not.toHaveBeenCalled();
});

test("a command reads its token file, as an editor saves it, again after a wait", async () => {
  const { env, pending, approve, reject } = await newGate();
  const file = join(env.HOME, "token");
  writeFileSync(file, `\ufeff${await sign({})}\r\n`);
  const args = [CLI, "exec", "--account-token-file", file, "--", "no-such-program"];
  const { ended } = start(process.execPath, args, { cwd: env.HOME, env });
  const { approval } = await pending();
  writeFileSync(file, await sign({ sub: "ben" }));
  await approve(approval.id);
  await reject((await pending()).approval.id);
  expect(await ended).toMatchObject({ code: 77, stderr: expect.stringContaining("PRINCIPAL_CHANGED") });
});
