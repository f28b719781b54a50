import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/cli/connect.ts";
import { cliFor } from "../support/cli.ts";
import { ACCOUNT_A, codes, newProject, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

test("on the server's machine, the address and the admin key are found", async () => {
  const cli = cliFor(server, { env: { THROUGHLINE_URL: undefined } });
  expect(await cli.json("whoami")).toMatchObject({ caller: "key:admin", url: server.url, isAdminKey: true });
});

test("the admin key is never offered for another machine", () => {
  const env = { THROUGHLINE_DATA_DIR: server.dataDir, THROUGHLINE_URL: "https://gate.example/graphql" };
  expect(() => connect(env)).toThrow("Set THROUGHLINE_KEY");
});

test("with no key, or with no server, one line says what to do", async () => {
  const gone = await startTestServer();
  onTestFinished(gone.stop);
  await gone.halt();
  expect(await cliFor()("whoami")).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^.*throughline serve.*\n$/),
  });
  expect(await cliFor(gone)("whoami")).toMatchObject({ code: 6, stderr: expect.stringMatching(/^.*reached.*\n$/) });
});

test("a key is made, used, listed without its secret, and revoked", async () => {
  const admin = cliFor(server);
  const limits = ["--project", "shop, blog", "--project", "docs", "--group", "release"];
  const made = await admin("keys", "create", "ops", "--permission", "approve,edit-policy", ...limits);
  expect(made.stdout).toMatch(/^tl_\S+\n$/);
  const secret = made.stdout.trim();
  const holder = cliFor(server, { key: secret });
  const viewer = await holder.json("whoami");
  expect(viewer).toMatchObject({
    caller: "key:ops",
    permissions: ["APPROVE", "EDIT_POLICY"],
    projects: ["blog", "docs", "shop"],
    groups: ["release"],
    agents: null,
    isAdminKey: false,
  });
  const { stdout } = await admin("keys", "list");
  expect(stdout).toMatch(new RegExp(`${viewer.keyId} +ops +APPROVE,EDIT_POLICY +blog, docs, shop .* groups: release`));
  expect(stdout).not.toContain(secret);
  expect((await admin("keys", "revoke", viewer.keyId)).code).toBe(0);
  expect((await holder("whoami")).code).toBe(3);
  expect(await admin.json("keys", "list", "--subject", "ops", "--all")).toMatchObject([
    { revokedAt: expect.any(String) },
  ]);
});

test.each([
  [["--permission", "ACT,APPROVE"], "Make two keys"],
  [["--permission", "ROOT"], "Choose from ACT"],
  [["--permission", "ACT", "--project", ""], "is empty"],
])("keys create %j is refused", async (args, message) => {
  const answer = await cliFor(server)("keys", "create", "x", ...args);
  expect(answer).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("a leaked key is revoked by its secret, which is not repeated", async () => {
  const secret = await server.createKey({ subject: "leaked", permissions: ["ACT"] });
  expect((await cliFor(server)("keys", "revoke", secret)).stdout).toMatch(/^Revoked key_\w+, a key of leaked\.\n$/);
  await expect(server.gql(secret, "{ viewer { caller } }")).rejects.toThrow("revoked");
});

test("the key in use is not revoked by accident", async () => {
  const cli = cliFor(server, { key: await server.createKey({ subject: "second", permissions: ["ADMIN"] }) });
  const { keyId } = await cli.json("whoami");
  expect((await cli("keys", "revoke", keyId)).code).toBe(5);
  expect((await cli("keys", "revoke", keyId, "--force")).code).toBe(0);
});

test("a freeze is set, listed and lifted", async () => {
  const cli = cliFor(server);
  const session = await (await newProject(server)).open({ account: ACCOUNT_A });
  const read = async () => codes(await session.authorize({ operation: READ }));
  expect((await cli("freezes", "set", "--agent", "a", "--agent", "b", "--reason", "Both")).code).toBe(2);
  const { id } = await cli.json("freezes", "set", "--account", "anthropic:account-a", "--reason", "A leak");
  expect(await read()).toEqual(["FROZEN"]);
  expect((await cli("freezes", "list")).stdout).toMatch(/in force +account anthropic:account-a .* key:admin +A leak/);
  expect((await cli("freezes", "lift", id)).code).toBe(0);
  expect(await read()).toEqual(["OPERATION_ALLOWED"]);
  expect((await cli("freezes", "list")).stdout).toBe("Nothing is frozen.\n");
});
