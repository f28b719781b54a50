import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { createClient } from "../../src/client/index.ts";
import { routeFrom } from "../../src/client/route.ts";
import { connectThroughProxy, newClient, textOf } from "../integrations/mcp/connect.ts";
import { serveHttp } from "../integrations/mcp/serve-http.ts";
import { useAgentGate } from "../support/agent-gate.ts";
import { companyNetwork, hasOpenssl } from "../support/company-network.ts";
import { makeHome, payload, start, throughline, verdictOf } from "../support/hooks.ts";

const newGate = useAgentGate();
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["https://gate.example.com", "", true],
  ["http://gate.example.com", "", false],
  ["https://gate.example.com", "*", false],
  ["https://gate.example.com", "localhost, Example.com", false],
  ["https://gate.example.com", ".example.com", false],
  ["https://gate.example.com", "*.example.com:443", false],
  ["https://gate.example.com", "example.com:8443,ample.com,,.", true],
  ["https://10.0.0.1:8443", "10.0.0.1:8443", false],
  ["https://[::1]", "::1", false],
])("%s with NO_PROXY=%s goes through the proxy: %s", (url, NO_PROXY, isProxied) => {
  expect(routeFrom({ HTTPS_PROXY: "proxy:3128", NO_PROXY }, new URL(url))).toEqual(
    isProxied ? { proxy: "proxy:3128" } : {},
  );
});

describe.skipIf(!hasOpenssl)("behind a proxy, with a private authority", () => {
  async function setUp() {
    const gate = await newGate();
    const network = companyNetwork();
    const [url, proxy] = await Promise.all([network.front(gate.server.url), network.proxy()]);
    const company = { THROUGHLINE_URL: url, HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: network.caFile };
    return { ...gate, network, url, proxy, company, caFile: network.caFile };
  }

  test("the SDK waits for a person through one kind of proxy and the other, and keeps its tunnels", async () => {
    const { network, url, key, owner, approve, proxy: plain, caFile } = await setUp();
    for (const proxy of [plain, await network.proxy({ secure: true })]) {
      const session = await createClient({ url, key, route: { proxy: proxy.url, caFile } }).openSession(owner);
      const onPending = ({ id }: any) => void approve(id);
      expect(await session.guard({ action: "payments.refund" }, () => "ran", { onPending })).toBe("ran");
      const tunnels = [...proxy.seen];
      await session.close();
      expect([tunnels[0], proxy.seen]).toEqual([new URL(url).host, tunnels]);
    }
  });

  test("each failure is named, without the proxy's password, unless the gate can be reached directly", async () => {
    const { network, url, key, owner, proxy, caFile } = await setUp();
    const failureOf = (options: object) =>
      createClient({ url, key, retries: 0, ...options })
        .openSession(owner)
        .catch(({ message }) => message);
    vi.stubEnv("https_proxy", proxy.url);
    for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
    expect(await failureOf({})).toMatch(/certificate.*NODE_EXTRA_CA_CERTS/);
    expect(proxy.seen).toHaveLength(1);
    const misnamed = url.replace("localhost", "127.0.0.1");
    expect(await failureOf({ url: misnamed, route: { proxy: proxy.url, caFile } })).toContain("altnames");
    const route = { proxy: proxy.url.replace("p%40ss", "wrong"), caFile };
    expect(await failureOf({ route })).toMatchObject({ id: expect.stringMatching(/^ses_/) });
    expect(await failureOf({ url: misnamed, route })).toContain("altnames");
    const closed = createServer().listen(0, "127.0.0.1");
    await once(closed, "listening");
    const unserved = `https://127.0.0.1:${closed.address().port}`;
    await once(closed.close(), "close");
    const refused = await failureOf({ url: unserved, route });
    expect(refused).toMatch(/the proxy at 127.0.0.1:\d+ answered HTTP 407/);
    expect(refused).not.toContain("wrong");
    expect(await failureOf({ route: { proxy: "socks5://127.0.0.1" } })).toContain("HTTPS_PROXY must be");
    const silent = await network.proxy({ silent: true });
    expect(await failureOf({ timeoutMs: 200, route: { proxy: silent.url } })).toContain("did not answer in time");
  });

  test("the CLI follows the environment, and an installed hook only the route that install saw", async () => {
    const { network, server, company, proxy } = await setUp();
    const { home, repository: cwd, env } = makeHome();
    const run = (args: string[], more = {}) =>
      throughline(args, { cwd, env: { ...env, ...company, THROUGHLINE_KEY: server.adminKey, ...more } });
    const tunnels = () => proxy.seen.splice(0).length;
    expect([(await run(["console"])).code, tunnels()]).toEqual([0, 1]);

    const other = await network.proxy();
    const redirecting = { HTTPS_PROXY: other.url, https_proxy: other.url, NODE_USE_ENV_PROXY: "1" };
    const hook = async (more: object) => {
      const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
      const input = JSON.stringify(payload(cwd, "Bash", { command: "ls" }));
      return verdictOf(
        await start(["sh", "-c", hooks.PreToolUse[0].hooks[0].command], { cwd, env: { ...env, ...more }, input }),
      );
    };
    expect([(await run(["install", "claude-code"])).code, tunnels()]).toEqual([0, 1]);
    expect([(await hook(redirecting)).blocked, tunnels()]).toEqual([false, 1]);
    expect([(await hook({ NO_PROXY: "*" })).blocked, tunnels()]).toEqual([false, 1]);

    expect((await run(["install", "claude-code"], { NO_PROXY: "localhost" })).code).toBe(0);
    tunnels();
    expect([(await hook(redirecting)).blocked, tunnels(), other.seen]).toEqual([false, 0, []]);
  });

  test("throughline mcp reaches the gate and its --url through the proxy", async () => {
    const { network, env, company, proxy, url, pending, approve } = await setUp();
    const address = await network.front((await serveHttp("2025-11-25")).url);
    const client = newClient();
    await connectThroughProxy(client, ["--url", address], { ...env, ...company });
    const calling = client.callTool({ name: "echo", arguments: { n: 1 } });
    await approve((await pending()).approval.id);
    expect(textOf(await calling)).toBe('{"n":1}');
    expect(new Set(proxy.seen)).toEqual(new Set([new URL(address).host, new URL(url).host]));
  });
});
