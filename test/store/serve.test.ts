import { copyFileSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { createTestDatabase, hasPostgres } from "../support/database.ts";
import { runToEnd, startServeProcess } from "../support/serve.ts";
import { gqlAt } from "../support/server.ts";
import { ENGINES, scratchDirectory } from "../support/stores.ts";

const SLOW = { timeout: 240_000 };

/** An agent with a session and its approver. They follow `current.url` from one server to the next. */
async function meet(url: string, dataDir: string) {
  const current = { url };
  const adminKey = readFileSync(join(dataDir, "admin.key"), "utf8").trim();
  const admin = (query: string) => gqlAt(current.url, adminKey, query);
  const { secret } = await admin(`mutation { createApiKey(input: {subject: "bot", permissions: [ACT]}) { secret } }`);
  const agent = (query: string) => gqlAt(current.url, secret, query);
  const session = await agent(
    `mutation { openSession(input: {project: "p", agent: "a", role: "r", task: "t", thread: "h"}) { id } }`,
  );
  const push = async (branch: string, approvalId: string | null = null) => {
    const operation = `{action: "git.push", targets: ["origin/${branch}"]}`;
    const { outcome, reasons, approval } = await agent(`mutation {
      authorize(input: {sessionId: "${session.id}", operation: ${operation}, approvalId: ${JSON.stringify(approvalId)}}) {
        outcome reasons { code } approval { id }
      }
    }`);
    return { outcome, codes: reasons.map(({ code }) => code), id: approval?.id };
  };
  return {
    current,
    push,
    approve: (id: string) => admin(`mutation { approve(input: {id: "${id}"}) { id } }`),
    grantStanding: (branch: string) =>
      admin(`mutation { createStandingGrant(input: {
        sessionId: "${session.id}", action: "git.push", targets: ["origin/${branch}"], validForSeconds: 600
      }) { id } }`),
    ledger: () => admin(`{ ledger { checkpoint entries(from: "0", first: 100) { body } } }`),
  };
}

function directoryWithKeyOf(dataDir: string): string {
  const directory = scratchDirectory();
  copyFileSync(join(dataDir, "signing.key"), join(directory, "signing.key"));
  return directory;
}

describe.each(ENGINES)("throughline serve on %s", (engine) => {
  it("keeps a request, its approval and its one use through restarts, kill -9 and a move", SLOW, async () => {
    const env = { THROUGHLINE_DATA_DIR: scratchDirectory(), THROUGHLINE_ENGINE: engine };
    let server = await startServeProcess(env);
    const { current, push, approve, ledger } = await meet(server.url, env.THROUGHLINE_DATA_DIR);
    const restart = async (signal: NodeJS.Signals) => {
      const before = await ledger();
      expect((await server.stop(signal)).code).toBe(signal === "SIGKILL" ? null : 0);
      server = await startServeProcess(env);
      current.url = server.url;
      expect(await ledger()).toEqual(before);
    };

    const { id, outcome } = await push("main");
    expect(outcome).toBe("REQUIRE_APPROVAL");
    expect(await runToEnd(["serve"], env)).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^throughline: Another Throughline is using [^\n]+\n$/),
    });
    await restart("SIGTERM");
    await approve(id);
    await restart("SIGKILL");
    expect(await push("main")).toMatchObject({ outcome: "ALLOW", id });
    await restart("SIGKILL");
    expect(await push("main", id)).toMatchObject({ outcome: "DENY", codes: ["APPROVAL_ALREADY_CONSUMED"] });

    await approve((await push("next")).id);
    const before = await ledger();
    const file = join(scratchDirectory(), "move.gz");
    expect(await runToEnd(["store", "backup", `${file}.live`], env)).toMatchObject(
      engine === "pglite" ? { code: 1, stderr: expect.stringContaining("Stop it first") } : { code: 0 },
    );
    await server.stop();
    expect(await runToEnd(["store", "backup", file], env)).toMatchObject({ code: 0 });
    const moved = {
      THROUGHLINE_DATA_DIR: directoryWithKeyOf(env.THROUGHLINE_DATA_DIR),
      DATABASE_URL: await createTestDatabase(),
    };
    expect(await runToEnd(["store", "restore", file, "--keep-approvals"], moved)).toMatchObject({ code: 0 });
    current.url = (await startServeProcess(moved)).url;
    expect(await ledger()).toEqual(before);
    expect([(await push("next")).outcome, (await push("main", id)).outcome]).toEqual(["ALLOW", "DENY"]);
  });
});

it.skipIf(!hasPostgres)("a restore does not give back what was spent after the backup", SLOW, async () => {
  const env = { THROUGHLINE_DATA_DIR: scratchDirectory(), DATABASE_URL: await createTestDatabase() };
  const { current, push, approve, grantStanding } = await meet(
    (await startServeProcess(env)).url,
    env.THROUGHLINE_DATA_DIR,
  );
  const [granted, pending] = [await push("granted"), await push("pending")];
  await approve(granted.id);
  await grantStanding("standing");
  const file = join(scratchDirectory(), "backup.gz");
  expect(await runToEnd(["store", "backup", file], env)).toMatchObject({ code: 0 });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await runToEnd(["store", "backup", file], env)).toMatchObject({ code: 5 });
  expect([(await push("granted")).outcome, (await push("standing")).outcome]).toEqual(["ALLOW", "ALLOW"]);

  const keyless = await runToEnd(["store", "restore", file], { THROUGHLINE_DATA_DIR: scratchDirectory() });
  expect(keyless).toEqual({ code: 1, stderr: expect.stringContaining("signing.key is missing") });
  const restored = { THROUGHLINE_DATA_DIR: directoryWithKeyOf(env.THROUGHLINE_DATA_DIR) };
  expect(await runToEnd(["store", "revoke-approvals"], restored)).toMatchObject({ code: 1 });
  expect(await runToEnd(["store", "restore", file], restored)).toEqual({
    code: 0,
    stderr: expect.stringContaining("Revoked approvals and requests: 2. Revoked standing grants: 1."),
  });
  current.url = (await startServeProcess(restored)).url;
  expect(await push("granted", granted.id)).toMatchObject({ outcome: "DENY", codes: ["APPROVAL_REVOKED"] });
  await expect(approve(pending.id)).rejects.toMatchObject({ code: "CONFLICT" });
  expect((await push("standing")).outcome).toBe("REQUIRE_APPROVAL");
});
