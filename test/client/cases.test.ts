// clients/python/tests/test_cases.py runs the same cases.
import { createPrivateKey, sign } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { createClient, createMcpCheck, operationDigest, verifyReceipt } from "../../src/client/index.ts";
import { digestOfBytes } from "../../src/model/digest.ts";
import { useAgentGate } from "../support/agent-gate.ts";

const newGate = useAgentGate();

const load = (name: string) => JSON.parse(readFileSync(new URL(`cases/${name}.json`, import.meta.url), "utf8"));

async function setUp() {
  const { proxy, key, owner } = await newGate();
  return { proxy, session: await createClient({ url: proxy.url, key, retries: 1 }).openSession(owner) };
}

test.for<any>(load("digests").cases)("the digest of $name", async ({ params, canonical, refused }) => {
  const { session, proxy } = await setUp();
  const operation = { action: "agent.note", params: JSON.parse(params) };
  if (refused) {
    const { code, message } = await session.authorize(operation).catch((error) => error);
    expect([code, message.slice(0, refused.length), proxy.inputs("authorize")]).toEqual([
      "BAD_USER_INPUT",
      refused,
      [],
    ]);
    return;
  }
  const digest = digestOfBytes(`{"action":"agent.note","params":${canonical},"snapshot":null,"targets":[]}`);
  expect(operationDigest(operation)).toBe(digest);
  expect((await session.authorize(operation)).operation.digest).toBe(digest);
});

const setting = (changes: object) => (_data: unknown, answer: any) => {
  for (const [path, value] of Object.entries(changes)) {
    const names = path.split(".");
    names.slice(0, -1).reduce((inner, name) => inner[name], answer)[names.at(-1) as string] = value;
  }
};

test.for<any>(load("bad-answers").cases)("$name is never permission", async (each) => {
  const { field = "authorize", fault, asks, code, calls, message = "" } = each;
  const { session, proxy } = await setUp();
  proxy.spoil(field, fault.set ? { rewrite: setting(fault.set) } : fault);
  const fn = vi.fn();
  const running = session.guard({ action: asks ? "payments.refund" : "agent.note" }, fn, {
    outageMs: calls ? undefined : 200,
  });
  await expect(running).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
  expect(fn).not.toHaveBeenCalled();
  if (calls) expect(proxy.inputs(field)).toHaveLength(calls);
});

describe("receipts", () => {
  const base = load("receipts");
  const jwks = { keys: base.keys.filter(({ kid }: any) => kid !== "foreign").map(({ d, ...key }: any) => key) };
  const encode = (part: object) => Buffer.from(JSON.stringify(part)).toString("base64url");
  const outcome = (checking: Promise<unknown>) =>
    checking.then(
      () => "VALID",
      ({ code }) => code,
    );

  function tokenOf({ header, claims, without = [], edit, signer = "current" }: any) {
    const signed = { ...base.claims, ...claims };
    for (const name of without) delete signed[name];
    const head = encode({ ...base.header, ...header });
    const key = base.keys.find(({ kid }: any) => kid === signer);
    const signature =
      key && sign(null, Buffer.from(`${head}.${encode(signed)}`), createPrivateKey({ key, format: "jwk" }));
    return `${head}.${encode({ ...signed, ...edit })}.${signature?.toString("base64url") ?? ""}`;
  }

  test.for<any>(base.cases)("$name: $expect", async (each) => {
    const checking = verifyReceipt("token" in each ? each.token : tokenOf(each), {
      jwks,
      operation: { ...base.operation, ...each.operation },
      project: each.project,
      acceptObserved: each.acceptObserved,
      clockToleranceSeconds: each.tolerance,
      now: new Date((base.claims.iat + (each.age ?? 0)) * 1000),
    });
    expect(await outcome(checking)).toBe(each.expect);
  });

  const mcp = load("mcp-calls");
  test.for<any>(mcp.cases)("an MCP call: $name", async (each) => {
    const check = createMcpCheck({ server: "shop", jwks, ...each.options });
    const { snapshot, ...params } = { ...mcp.allowed, ...each.allowed };
    const iat = Math.floor(Date.now() / 1000) - (each.age ?? 0);
    const operation = operationDigest({ action: "mcp.call", targets: ["shop/refund"], params, snapshot });
    const token = tokenOf({ claims: { iat, exp: iat + 300, operation } });
    const call = { name: "refund", ...params, _meta: { "throughline/receipt": { token, snapshot } } };
    for (const [position, expected] of each.expect.entries()) {
      expect(await outcome(check({ ...call, ...each.calls?.[position] }))).toBe(expected);
    }
  });
});
