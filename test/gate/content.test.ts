// What is kept of an agent's text: all of it exactly, but for its secrets.
import { createHash } from "node:crypto";
import { sql } from "kysely";
import { afterAll, beforeAll, expect, test } from "vitest";
import { codes, newProject } from "../support/project.ts";
import { startTestServer, storedContents } from "../support/server.ts";

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server?.stop());

const VALUES = {
  NUL: '{"a\\u0000b":"c\\u0000d"}',
  "both forms of é, and spaces at the ends": '[" \\u00e9 ","e\\u0301\\r\\n","\\ufeff\\u2028\\ud83d\\ude00"]',
  "the names of an object's own machinery": '{"__proto__":{"allowed":true},"constructor":1,"toJSON":"x"}',
  "numbers at the edge": "[9007199254740991,-9007199254740991,5e-324,0.1,1e-7]",
  "empty things": '[{},[],"",null,false,0,{"":null}]',
  "a string that looks like JSON": '"{\\"a\\":1}"',
  "false alone": "false",
};

test.each(Object.entries(VALUES))("%s comes back exactly, and its approval can be spent", async (_, json) => {
  const value = JSON.parse(json);
  const project = await newProject(server);
  const operation = { action: "deploy", targets: [" a\0b "], params: value, snapshot: value };
  const { session, approvalId } = await project.approved({ contract: { goal: " a\0b " } }, operation);
  const kept = await project.read(
    approvalId,
    "operation { targets params snapshot } requestedIn { contract { goal } }",
  );
  expect(JSON.stringify(kept.operation)).toBe(JSON.stringify({ targets: [" a\0b "], params: value, snapshot: value }));
  expect(kept.requestedIn.contract.goal).toBe(" a\0b ");
  expect((await session.authorize({ operation })).outcome).toBe("ALLOW");
  const { id } = await session.record({ evidence: value });
  const { evidence } = await server.gql(project.agentKey, `{ invocation(id: "${id}") { evidence } }`);
  expect(JSON.stringify(evidence)).toBe(JSON.stringify(value));
  expect({}.allowed).toBeUndefined();
});

test.each([
  ['"\\u00e9"', '"e\\u0301"'],
  ['"a"', '"a\\u0000"'],
  ['"a"', '"a "'],
  ['"1"', "1"],
  ["{}", '{"a":null}'],
  ['{"__proto__":{"a":1}}', '{"__proto__":{"a":2}}'],
])("an approval of %s does not cover %s", async (before, after) => {
  const operation = (json) => ({ action: "deploy", snapshot: JSON.parse(json) });
  const project = await newProject(server);
  const { session } = await project.approved({}, operation(before));
  const decision = await session.authorize({ operation: operation(after) });
  expect(codes(decision)).toEqual(["SNAPSHOT_CHANGED"]);
  const { changes } = await project.read(decision.approval.id, "changes { field }");
  expect(changes).toEqual([{ field: expect.stringMatching(/^snapshot/) }]);
});

test("a key that appears with the value null is not lost among other changes", async () => {
  const project = await newProject(server);
  const [before, after] = [{ head: 1 }, { head: 2, lock: null }];
  const { session } = await project.approved({}, { action: "deploy", snapshot: before });
  const { approval } = await session.authorize({ operation: { action: "deploy", snapshot: after } });
  const { changes } = await project.read(approval.id, "changes { field before after }");
  expect(changes).toEqual([{ field: "snapshot", before, after }]);
});

test("the digest is that of the RFC 8785 form, which an executor can work out", async () => {
  const session = await (await newProject(server)).open();
  const { operation } = await session.authorize({ operation: { action: "deploy", params: { z: 1.5, a: "é\n" } } });
  const form = '{"action":"deploy","params":{"a":"é\\n","z":1.5},"snapshot":null,"targets":[]}';
  expect(operation.digest).toBe(`sha256:${createHash("sha256").update(form).digest("hex")}`);
});

/** Made up, and put together here so that no scanner takes it for a leak. */
const tokenOf = (letter) => `${"ghp"}_${`${letter}7Kq2Zx9M`.repeat(4)}`;

async function everythingStored() {
  const { db } = server.gate;
  const tables = await sql`select tablename from pg_tables where schemaname = current_schema()`.execute(db);
  const dump = [];
  for (const { tablename } of tables.rows.filter(({ tablename }) => tablename !== "policy_blobs")) {
    const { rows } = await sql`select t::text as row from ${sql.table(tablename)} t`.execute(db);
    dump.push(...rows.map(({ row }) => row));
  }
  expect(tables.rows.length).toBeGreaterThan(10);
  return dump.join("\n") + (await storedContents(server)) + JSON.stringify(server.logged);
}

test("no table and no log line holds a secret, wherever it was sent", async () => {
  const token = tokenOf("a");
  const password = "Tr0ub4dor-and-3";
  const text = `Use ${token} or postgres://app:${password}@db.example/shop`;
  const project = await newProject(server);
  const parent = await project.open({ contract: { workspace: "/srv", goal: text } });
  const session = await project.open({ parent: parent.id });
  const operations = [
    { action: "net.fetch", targets: [`https://app:${password}@api.example/?access_token=${token}`] },
    { action: "deploy", targets: [token], params: { password, [token]: [text] }, snapshot: { token } },
    { action: "shell.exec", params: { command: `curl -H 'Authorization: Bearer ${token}' https://api.example` } },
    { action: "shell.exec", params: { command: `git push https://app:${password}@git.example/shop.git main` } },
    { action: "shell.exec", params: { command: `TOKEN=${token} ./release ${"x".repeat(40)} "$(echo ${token})"` } },
    { action: "mcp.call", targets: ["mail/send"], params: { arguments: { key: project.agentKey } } },
  ];
  const ids = [];
  for (const operation of operations) {
    const decision = await session.authorize({ operation, justification: text, idempotencyKey: token });
    ids.push(decision.approval.id);
  }
  await project.approve(ids[0], { comment: text });
  await session.authorize({ operation: operations[0], idempotencyKey: token });
  await session.authorize({ operation: operations[0], idempotencyKey: token });
  await project.reject(ids[1], text);
  await session.authorize({ operation: operations[1] });
  await project.revoke(ids[2], text);
  await session.record({ evidence: { output: text, password }, idempotencyKey: token });
  await project.record({ sessionlessReason: text });
  const mutate = (call, variables) =>
    server.gql(server.adminKey, `mutation ($text: String!) { ${call} { id } }`, variables);
  const grant = `createStandingGrant(input: { sessionId: "${session.id}", action: "a", validForSeconds: 60,`;
  await expect(mutate(`${grant} targets: [$text] })`, { text: token })).rejects.toThrow(/holds a secret/);
  const granted = await mutate(`${grant} targets: ["t"], comment: $text })`, { text });
  await mutate(`revokeStandingGrant(id: "${granted.id}", comment: $text)`, { text });
  const frozen = await mutate('freeze(input: { project: "nobody", reason: $text })', { text });
  await mutate(`liftFreeze(id: "${frozen.id}", comment: $text)`, { text });
  await mutate(`reworkTask(project: "${project.owner.project}", task: "task-1", reason: $text)`, { text });

  const stored = await everythingStored();
  expect(stored).toContain("[REDACTED");
  for (const secret of [token, password, project.agentKey, project.approverKey, server.adminKey]) {
    // A message that is cut short must not keep a secret's first part either.
    const start = secret.slice(0, 12);
    expect(stored.match(new RegExp(`.{0,80}${start}.{0,40}`))?.[0]).toBeUndefined();
    expect(stored.includes(Buffer.from(start).toString("hex"))).toBe(false);
  }
});

test("two operations that differ only in their secret look alike, and are not the same", async () => {
  const operation = (letter) => ({ action: "deploy", snapshot: { token: tokenOf(letter) } });
  const project = await newProject(server);
  const { session, approvalId } = await project.approved({}, operation("b"));
  const shown = (await project.read(approvalId, "operation { snapshot redacted }")).operation;
  expect(shown).toEqual({ snapshot: { token: expect.stringMatching(/^\[REDACTED/) }, redacted: true });
  for (const other of [operation("c"), { action: "deploy", snapshot: shown.snapshot }]) {
    expect(codes(await session.authorize({ operation: other, approvalId }))).toEqual(["SNAPSHOT_CHANGED"]);
  }
  const asked = await session.authorize({ operation: operation("c") });
  expect((await project.read(asked.approval.id, "changes { field }")).changes).toEqual([{ field: "snapshot" }]);
  expect((await session.authorize({ operation: operation("b") })).outcome).toBe("ALLOW");
});
