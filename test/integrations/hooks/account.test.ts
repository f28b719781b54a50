import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { accountInUse } from "../../../src/integrations/hooks/account.ts";
import { host as claudeCode } from "../../../src/integrations/hosts/claude-code/host.ts";
import { host as codex } from "../../../src/integrations/hosts/codex/host.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { ALICE, BOB, logInToClaude, logInToCodex } from "../../support/host-accounts.ts";

function setUp(host) {
  const home = temporaryDirectory();
  const account = (env = {}, gateKey = "key") =>
    accountInUse(host, join(home, "shop"), gateKey, { HOME: home, ...env });
  const write = (path: string, content: unknown) => {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
  };
  return { home, account, write };
}

describe.each([
  {
    host: claudeCode,
    logIn: logInToClaude,
    moved: "CLAUDE_CONFIG_DIR",
    key: "ANTHROPIC_API_KEY",
    file: ".claude.json",
  },
  { host: codex, logIn: logInToCodex, moved: "CODEX_HOME", key: "CODEX_API_KEY", file: ".codex/auth.json" },
])("$host.name", ({ host, logIn, moved, key, file }) => {
  test("names the login of the settings directory in use, by its ids alone", async () => {
    const { home, account } = setUp(host);
    expect(await account()).toBeUndefined();
    logIn(home, ALICE);
    logIn(home, BOB, join(home, "work"));
    expect(await account()).toEqual({ provider: host.provider, id: ALICE.user, organization: ALICE.organization });
    expect(await account({ [moved]: join(home, "work") })).toMatchObject({ id: BOB.user });
  });

  test("names an overriding key by a fingerprint that is keyed, and outlives the gate's key", async () => {
    const [here, elsewhere] = [setUp(host), setUp(host)];
    for (const { home } of [here, elsewhere]) logIn(home, ALICE);
    const one = await here.account({ [key]: "made-up-1" });
    expect(one).toEqual({ provider: host.provider, id: expect.stringMatching(/^api-key:[0-9a-f]{32}$/) });
    expect(await here.account({ [key]: "made-up-1" }, "rotated")).toEqual(one);
    expect(await here.account({ [key]: "made-up-2" })).not.toEqual(one);
    expect(await elsewhere.account({ [key]: "made-up-1" })).not.toEqual(one);

    const shared = { [key]: "made-up-1", THROUGHLINE_FINGERPRINT_KEY: "team" };
    expect(await elsewhere.account(shared)).toEqual(await here.account(shared));
  });

  test("a damaged login file is an error that does not quote it", async () => {
    const { account, write } = setUp(host);
    write(file, '{"token": made-up-secret');
    await expect(account()).rejects.toThrow(/^\S+ does not hold a JSON object\. Repair or remove it\.$/);
  });
});

test("Claude Code's credentials win in its own order", async () => {
  const { home, account, write } = setUp(claudeCode);
  const kind = async (env = {}) => (await account(env)).id.split(":")[0];
  logInToClaude(home, ALICE);
  write("shop/.claude/settings.local.json", { apiKeyHelper: "print-key" });
  const key = { ANTHROPIC_API_KEY: "k", CLAUDE_CODE_USE_VERTEX: "0" };
  const token = { ...key, ANTHROPIC_AUTH_TOKEN: "t" };
  const kinds = [
    await kind(),
    await kind(key),
    await kind(token),
    await kind({ ...token, CLAUDE_CODE_USE_BEDROCK: "1" }),
  ];
  expect(kinds).toEqual(["key-helper", "api-key", "token", "bedrock"]);
});

test("a key that the user declined at Claude Code's terminal does not hide the login", async () => {
  const { account, write } = setUp(claudeCode);
  const key = "made-up-key-with-a-long-enough-ending";
  write(".claude.json", { oauthAccount: { accountUuid: "a" }, customApiKeyResponses: { rejected: [key.slice(-20)] } });
  expect((await account({ ANTHROPIC_API_KEY: key, CLAUDE_CODE_ENTRYPOINT: "cli" })).id).toBe("a");
  expect((await account({ ANTHROPIC_API_KEY: key, CLAUDE_CODE_ENTRYPOINT: "sdk-cli" })).id).toMatch(/^api-key:/);
});

test("Codex takes a key from its provider's settings or its login file, and not from OPENAI_API_KEY", async () => {
  const { home, account, write } = setUp(codex);
  logInToCodex(home, ALICE);
  expect((await account({ OPENAI_API_KEY: "k" })).id).toBe(ALICE.user);
  write(".codex/config.toml", 'model_provider = "own"\n[model_providers.own]\nenv_key = "OWN_KEY"\n');
  const own = await account({ OWN_KEY: "k" });
  expect(own.id).toMatch(/^api-key:/);
  write(".codex/config.toml", "");
  write(".codex/auth.json", { auth_mode: "apikey", OPENAI_API_KEY: "k" });
  expect(await account()).toEqual(own);
});

test("CODEX_API_KEY does not hide a change of login, since only codex exec uses it", async () => {
  const { home, account } = setUp(codex);
  logInToCodex(home, ALICE);
  const before = await account({ CODEX_API_KEY: "k" });
  logInToCodex(home, BOB);
  expect(await account({ CODEX_API_KEY: "k" })).not.toEqual(before);
});
