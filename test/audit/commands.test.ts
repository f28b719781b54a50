import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { cliFor } from "../support/cli.ts";
import { READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import { behindTheGuards, busyTask, parseLines } from "./support.ts";

let server: any;
let task: any;
let auditorKey: string;

beforeAll(async () => {
  server = await startTestServer();
  task = await busyTask(server);
  auditorKey = await server.createKey({ subject: "auditor", permissions: ["AUDIT"] });
});
afterAll(() => server.stop());

const auditor = () => cliFor(server, { key: auditorKey });
const readIn = ({ home }, name) => (existsSync(join(home, name)) ? readFileSync(join(home, name), "utf8") : "");

test("one line says who approved a push and which account ran it", async () => {
  const filters = ["--target", "origin/release", "--outcome", "allow", "--account", "anthropic:account-a"];
  const { stdout } = await auditor()("audit", "history", ...filters, "--policy", task.spent.policyRevision);
  expect(stdout.trim().split("\n").slice(1)).toEqual([
    expect.stringMatching(`^${task.spent.id} .* as anthropic:account-a +key:approver-\\w+ +git.push origin/release$`),
  ]);
});

test.each([
  ["--approver", "alice", "key:SUBJECT"],
  ["--policy", "latest", "6 digits"],
])("%s %s could match nothing, and is refused", async (flag, value, advice) => {
  expect(await auditor()("audit", "history", flag, value)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(advice),
  });
});

test("a day is shown as the day that it is in the time zone", async () => {
  const { at } = await server.gql(auditorKey, "query ($id: ID!) { decision(id: $id) { at } }", { id: task.read.id });
  const day = new Date(Date.parse(at) + 9 * 3_600_000).toISOString().slice(0, 10);
  const { stdout } = await auditor()("audit", "counts", "--by", "day", "--time-zone", "Asia/Tokyo");
  expect(stdout.split("\n")[1]).toMatch(new RegExp(`^${day} +\\d+$`));
});

test("a kept checkpoint is refused if it holds text that its signature does not cover", async () => {
  const cli = auditor();
  const [key, kept] = [(await cli("audit", "key")).stdout, (await cli("audit", "checkpoint")).stdout];
  const since = (note) => cli("audit", "checkpoint", "--key", key.trim(), "--since", note);
  expect(await since(kept)).toMatchObject({ code: 0 });
  expect(await since(kept.replace("\n\n", "\n\nWitnessed by the board\n\n"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No key of this ledger signed"),
  });
});

test("an export verifies with no server, from files that an editor saved, and not once it is changed", async () => {
  const cli = auditor();
  const save = (name, text) => writeFileSync(join(cli.home, name), `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  save("key", (await cli("audit", "key")).stdout);
  save("kept", (await cli("audit", "checkpoint", "--key", "key")).stdout);
  await cli("audit", "export", "--out", "evidence.jsonl");
  const offline = cliFor(undefined, { cwd: cli.home });
  const verify = (text) => {
    save("copy", text);
    return offline("audit", "verify", "copy", "--key", "key", "--since", "kept", "--replay");
  };
  const text = readIn(cli, "evidence.jsonl");
  expect(await verify(text)).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Intact\./) });
  expect(await verify(text.replace('\\"outcome\\":\\"DENY', '\\"outcome\\":\\"ALLOW'))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Entry ${task.denied.index} has been changed`),
  });
  expect(await offline("audit", "verify", "evidence.jsonl")).toMatchObject({ code: 2 });
});

test("a live check finds an approval that was flipped in SQL", async () => {
  const { id } = task.refused.approval;
  const flip = (status) => behindTheGuards(server, `update approvals set status = '${status}' where id = '${id}'`);
  const verify = () => auditor()("audit", "verify", "--live", "--key", server.gate.ledger.signer.verifierKey);
  expect(await verify()).toMatchObject({ code: 0 });
  await flip("APPROVED");
  onTestFinished(() => flip("REJECTED"));
  expect(await verify()).toMatchObject({ code: 1, stdout: expect.stringContaining(id) });
});

test("a file named .csv is CSV, in which no cell starts a formula", async () => {
  const cli = auditor();
  await task.second.authorize({ justification: "=1+1;@SUM(A1)" });
  await cli("audit", "export", "--out", "all.csv");
  const rows = readIn(cli, "all.csv").trimEnd().split("\r\n");
  expect(rows).toHaveLength(server.gate.ledger.head.size + 1);
  expect(rows.at(-1)).toContain(`"'=1+1;'@SUM(A1)"`);
});

test("a feed has what OCSF requires, and one that is started again neither skips nor repeats", async () => {
  const cli = auditor();
  const args = ["audit", "export", "--format", "ocsf", "--follow", "--out", "feed"];
  const env = { HOME: cli.home, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: auditorKey };
  for (const text of ["a long last line ".repeat(10_000), "short"]) {
    const feed = spawn(process.execPath, [packagePath("dist/src/cli/main.js"), ...args], { cwd: cli.home, env });
    onTestFinished(() => void feed.kill());
    const operation = { ...READ, params: { text } };
    const { index } = await task.second.authorize({ operation });
    await expect.poll(() => readIn(cli, "feed").includes(`"sequence":${index},`), { timeout: 20_000 }).toBe(true);
    feed.kill("SIGTERM");
    expect(await once(feed, "exit")).toEqual([0, null]);
  }
  const events = parseLines(readIn(cli, "feed"));
  expect(events.map(({ metadata }) => metadata.sequence)).toEqual([...Array(server.gate.ledger.head.size).keys()]);
  for (const event of events) {
    expect(event).toMatchObject({
      category_uid: 6,
      class_uid: 6003,
      activity_id: expect.toBeOneOf([1, 3, 4, 99]),
      type_uid: 600300 + event.activity_id,
      severity_id: expect.toBeOneOf([1, 2, 3]),
      time: expect.any(Number),
      metadata: { version: "1.3.0", product: { name: "Throughline", vendor_name: "Throughline" } },
      actor: { user: { uid: expect.any(String) } },
      api: { operation: expect.any(String) },
      src_endpoint: { svc_name: expect.any(String) },
    });
  }
  expect(events[task.denied.index]).toMatchObject({
    status_id: 2,
    status_code: "DENY",
    status_detail: "APPROVAL_REJECTED",
    actor: { user: { account: { uid: "account-b" } } },
    resources: [{ name: "production" }],
  });

  appendFileSync(join(cli.home, "feed"), '{"metadata":{"sequence":99');
  expect(await cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining("whole OCSF event") });
});

test("an export that breaks off says so in one line, on a pipe too, and leaves no file", async () => {
  const { index } = task.denied;
  await behindTheGuards(server, `update entries set index = -1 where index = ${index}`);
  onTestFinished(() => behindTheGuards(server, `update entries set index = ${index} where index = -1`));
  const cli = auditor();
  for (const out of ["-", "all.csv"]) {
    expect(await cli("audit", "export", "--format", "csv", "--out", out)).toMatchObject({
      code: 6,
      stderr: expect.stringMatching(/^throughline: The export broke off.*\n$/),
    });
  }
  expect(readdirSync(cli.home)).toEqual([]);
});

test.skipIf(!existsSync("/dev/full"))("a full disk behind standard output is one line and a failure", () => {
  const env = { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: auditorKey };
  const commands = [["history"], ["export"], ["export", "--format", "ocsf", "--follow"]];
  return Promise.all(
    commands.map(async (words) => {
      const line = [process.execPath, packagePath("dist/src/cli/main.js"), "audit", ...words];
      const child = spawn("/bin/sh", ["-c", 'exec "$@" > /dev/full', "sh", ...line], { env });
      const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, "exit")]);
      expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^throughline: .*ENOSPC.*\n$/) });
    }),
  );
});
