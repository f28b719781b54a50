import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { MAX_REMEMBERED_RECEIPTS, receiptMemory } from "../../../src/client/create-mcp-check.ts";
import { createClient, createMcpCheck } from "../../../src/client/index.ts";
import { packagePath } from "../../../src/model/package-root.ts";
import { useAgentGate } from "../../support/agent-gate.ts";
import { connectThroughProxy, newClient, textOf } from "./connect.ts";

const newGate = useAgentGate({ settings: { observe: { pilot: { callers: ["**"], projects: ["observed"] } } } });
afterEach(() => vi.useRealTimers());

const KEY = "throughline/receipt";
const ADDRESS = "https://shop.example/mcp";
const REFUND = { name: "refund", arguments: { order: "1042", cents: 2500 } };

async function setUp(project?: string) {
  const gate = await newGate(project);
  const jwks: any = await (await fetch(new URL("/.well-known/jwks.json", gate.server.url))).json();
  const session = await createClient({ url: gate.server.url, key: gate.key }).openSession(gate.owner);
  const snapshot = { server: ADDRESS };
  const allowedCall = () =>
    session.guard(
      { action: "mcp.call", targets: ["shop/refund"], params: { arguments: REFUND.arguments }, snapshot },
      ({ receipt }) => ({ ...REFUND, _meta: { [KEY]: { token: receipt.token, snapshot } } }),
      { onPending: ({ id }) => gate.approve(id) },
    );
  const newCheck = (options = {}) => {
    const check = createMcpCheck({ jwks, server: "shop", ...options });
    return (call: any) =>
      check(call).then(
        () => "passed",
        (error) => error.code ?? error.message,
      );
  };
  return { ...gate, jwks, allowedCall, newCheck };
}

test("the example server refuses a direct call, and runs one that the proxy let through", async () => {
  const { env, jwks, pending, approve } = await setUp();
  const keys = join(env.HOME, "jwks.json");
  writeFileSync(keys, JSON.stringify(jwks));
  const args = [packagePath("examples/mcp-server.mjs"), keys];
  const [direct, gated] = [newClient(), newClient()];
  onTestFinished(() => direct.close());
  await Promise.all([
    direct.connect(new StdioClientTransport({ command: process.execPath, args })),
    connectThroughProxy(gated, ["--name", "shop", "--", process.execPath, ...args], env),
  ]);
  await expect(direct.callTool(REFUND)).rejects.toThrow("This call has no receipt");

  // The tool's schema drops `note`, and the host's own receipt is replaced.
  const calling = gated.callTool({
    name: "refund",
    arguments: { ...REFUND.arguments, note: "é" },
    _meta: { [KEY]: { token: "the host's", snapshot: null } },
  });
  await approve((await pending()).approval.id);
  expect(textOf(await calling)).toBe("Refunded 2500 cents on order 1042.");
});

test("a receipt fits one server, tool and arguments, and a misfit does not spend it", async () => {
  const { newCheck, allowedCall, project } = await setUp();
  const check = newCheck({ project, address: ADDRESS });
  const call = await allowedCall();
  expect(await check({ ...call, name: "void" })).toBe("OTHER_OPERATION");
  expect(await check({ ...call, arguments: { order: "1042", cents: 2501 } })).toBe("OTHER_OPERATION");
  expect(await newCheck({ server: "bank" })(call)).toBe("OTHER_OPERATION");
  expect(await newCheck({ address: "https://staging.example/mcp" })(call)).toBe("OTHER_OPERATION");
  expect(await newCheck({ address: `${ADDRESS}?tenant=2` })(call)).toBe("OTHER_OPERATION");
  expect(await newCheck({ project: "another" })(call)).toBe("OTHER_PROJECT");
  expect(await check({ ...call, _meta: { [KEY]: { token: "text" } } })).toBe("UNTRUSTED");
  for (const _meta of [undefined, null, {}, { [KEY]: "text" }, { [KEY]: { token: null } }]) {
    expect(await check({ ...call, _meta })).toBe("MISSING");
  }
  expect(await check(undefined)).toBe("MISSING");
  expect((await Promise.all([check(call), check(call)])).sort()).toEqual(["SPENT", "passed"]);
});

test("a call that only observe mode let through passes once, and only where that is accepted", async () => {
  const { newCheck, allowedCall } = await setUp("observed");
  const [strict, accepting] = [newCheck(), newCheck({ acceptObserved: true })];
  const call = await allowedCall();
  expect([await strict(call), await accepting(call), await accepting(call)]).toEqual(["OBSERVED", "passed", "SPENT"]);
});

test("a restart does not revive a receipt, and a shared store carries one across it until it expires", async () => {
  const { newCheck, allowedCall } = await setUp();
  const call = await allowedCall();
  vi.setSystemTime(Date.now() + 2000);
  expect(await newCheck()(call)).toBe("SPENT");

  const spent = new Set();
  const spend = async ({ id }: any) => !spent.has(id) && Boolean(spent.add(id));
  expect([await newCheck({ spend })(call), await newCheck({ spend })(call)]).toEqual(["passed", "SPENT"]);
  expect(await newCheck({ spend: () => ({ rowCount: 0 }) })(call)).toBe("SPENT");
  expect(await newCheck({ spend: () => Promise.reject(new Error("down")) })(call)).toBe("down");
  vi.setSystemTime(Date.now() + 310_000);
  expect(await newCheck({ spend: () => true })(call)).toBe("EXPIRED");
});

test("a full memory refuses what it has forgotten, and takes what is newer", () => {
  const spend = receiptMemory();
  const [first, later] = [new Date(), new Date(Date.now() + 1000)];
  spend({ id: "first", issuedAt: first });
  for (let n = 1; n < MAX_REMEMBERED_RECEIPTS; n++) spend({ id: `${n}`, issuedAt: later });
  expect(spend({ id: "first", issuedAt: first })).toBe(false);
  expect(spend({ id: "one more", issuedAt: later })).toBe(true);
  expect(() => spend({ id: "first", issuedAt: first })).toThrow("older than this server's memory");
});
