import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeJwt, decodeProtectedHeader, SignJWT } from "jose";
import { describe, expect, onTestFinished, test } from "vitest";
import { evidenceText } from "../../src/audit/export/evidence.ts";
import { liveLines } from "../../src/audit/export/live.ts";
import { selected } from "../../src/audit/export/select.ts";
import { readLines } from "../../src/audit/verify/read-lines.ts";
import { verify } from "../../src/audit/verify/verify.ts";
import { verifyReceipt } from "../../src/client/verify-receipt.ts";
import { draftOf } from "../../src/ledger/draft.ts";
import { rootOf } from "../../src/ledger/merkle.ts";
import { signCheckpoint } from "../../src/ledger/note.ts";
import { keyChain, openChainedCheckpoint } from "../../src/ledger/rotation.ts";
import { hasPostgres } from "../support/database.ts";
import { newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer, storedContents } from "../support/server.ts";
import {
  behindTheGuards,
  busyTask,
  erase,
  exported,
  fillSpan,
  messages,
  parseLines,
  rotate,
  verifyLive,
  verifyText,
} from "./support.ts";

async function newServer(options?) {
  const server = await startTestServer(options);
  onTestFinished(() => server.stop());
  return server;
}

describe("erasure", () => {
  test("by decision takes every copy of its words, reads as erased, and still verifies", async () => {
    const server = await newServer();
    const task = await busyTask(server);
    await fillSpan(server);
    const marks = () =>
      server.gate.db.selectFrom("search_marks").selectAll().where("facet", "like", "%.target").execute();
    const before = await marks();
    const { entries } = await erase(server, { decision: task.refused.id });
    expect(await storedContents(server)).not.toMatch(/not on a Friday|production/);
    expect(await storedContents(server)).toMatch(/looks right/);
    expect(await marks()).toHaveLength(before.length - 2);
    expect(await erase(server, { decision: task.refused.id })).toEqual({ count: 0, entries: [] });
    const ofInvocations = async () => (await marks()).filter(({ facet }) => facet === "invocations.target");
    expect(await ofInvocations()).toHaveLength(2);
    expect(await erase(server, { decision: task.spent.id })).toMatchObject({ count: 4 });
    expect(await ofInvocations()).toHaveLength(1);

    const read = `{ decision(id: "${task.refused.id}") { outcome operation { action erased } erasure { index actor } integrity { intact } } }`;
    expect(await server.gql(server.adminKey, read)).toEqual({
      outcome: "REQUIRE_APPROVAL",
      operation: { action: "deploy.run", erased: true },
      erasure: { index: entries[0], actor: "key:admin" },
      integrity: { intact: true },
    });
    const byTarget = (target) =>
      server.gql(server.adminKey, `{ decisionCounts(by: [], filter: { target: "${target}" }) { count } }`);
    expect([await byTarget("production"), await byTarget("origin/release")]).toEqual([[], [{ count: 3 }]]);
    expect(await verifyText(await exported(server), server.gate.ledger.signer)).toMatchObject({
      problems: [],
      erased: 7,
    });
    expect(await verifyLive(server)).toMatchObject({ problems: [], erased: 7 });

    await behindTheGuards(server, "delete from search_marks where facet = 'decisions.outcome' and value = 'DENY'");
    expect(messages(await verifyLive(server))).toMatch(/search index hides records among entries 0 to 2047/);
  });

  test("by age keeps to the time, to the admin's projects, and to its permission", async () => {
    const server = await newServer();
    const [mine, theirs] = [await busyTask(server), await busyTask(server)];
    server.advance(100);
    const recent = await mine.second.authorize({ operation: READ });
    const before = new Date(Date.now() + 50_000).toISOString();
    const limited = await server.createKey({ subject: "lead", permissions: ["ADMIN"], projects: [mine.owner.project] });
    const erased = async ({ id }) =>
      (await server.gql(server.adminKey, `{ decision(id: "${id}") { operation { erased } } }`)).operation.erased;

    const refusals = [
      [{ decision: theirs.read.id }, limited, "NOT_FOUND"],
      [{ before, project: theirs.owner.project }, limited, "FORBIDDEN"],
      [{ before }, mine.approverKey, "FORBIDDEN"],
      [{ before: "2999-01-01T00:00:00Z" }, limited, "BAD_USER_INPUT"],
      [{ before, reason: " " }, limited, "BAD_USER_INPUT"],
      [{}, limited, "BAD_USER_INPUT"],
    ];
    for (const [input, key, code] of refusals) await expect(erase(server, input, key)).rejects.toMatchObject({ code });
    const { count } = await erase(server, { before, dryRun: true }, limited);
    expect(await erased(mine.read)).toBe(false);
    expect(await erase(server, { before }, limited)).toMatchObject({ count });
    expect([await erased(mine.read), await erased(theirs.read), await erased(recent)]).toEqual([true, false, false]);
    expect(await erase(server, { before })).toMatchObject({ count });
    expect([await erased(theirs.read), await erased(recent)]).toEqual([true, false]);
    expect(await verifyLive(server, { replay: true })).toMatchObject({
      problems: [],
      erased: 2 * count,
      replayed: { same: 1 },
    });
  });
});

describe("an untouched ledger raises no alarm", () => {
  test.skipIf(!hasPostgres)("while two servers write, approve, close and erase", async () => {
    const server = await newServer();
    const twin = await newServer({ beside: server });
    const projects = await Promise.all([server, twin, server, twin].map((on) => newProject(on)));
    await fillSpan(server);
    let writing = true;
    const writers = projects.map(async (project) => {
      while (writing) {
        const { session } = await project.approved();
        const spent = await session.authorize();
        await Promise.all([session.close(), erase(twin, { decision: spent.id })]);
      }
    });
    const verdicts = [];
    for (let round = 0; round < 2; round++)
      verdicts.push(await verifyLive(twin), await verifyText(await exported(server), server.gate.ledger.signer));
    writing = false;
    await Promise.all(writers);
    expect(verdicts.flatMap(({ problems }) => problems)).toEqual([]);
    expect(verdicts.at(-1).size).toBeGreaterThan(verdicts[0].size);
  });

  test("when content is erased, or a row changes, in the middle of a read", async () => {
    const server = await newServer();
    const { gate } = server;
    const { session, approvalId } = await (await newProject(server)).approved();
    const read = await session.authorize({ operation: READ });
    await fillSpan(server);
    const options = { key: gate.ledger.signer, rotations: [], kept: [], replay: false };

    const credential = {
      caller: "key:a",
      permissions: ["AUDIT"],
      projects: null,
      agents: null,
      roles: null,
      keyId: null,
      expiresAt: null,
    };
    const job = { credential, selection: { list: null, filter: {}, from: 0 }, head: gate.ledger.head, extends: null };
    await erase(server, { decision: read.id });
    async function* file() {
      for await (const text of evidenceText(gate, job, selected(gate, credential, job.selection, job.head.size)))
        yield Buffer.from(text);
    }
    expect(await verify(readLines(file()), { ...options, live: false })).toMatchObject({
      problems: [],
      erased: 1,
      size: job.head.size,
    });

    async function* live() {
      for await (const lines of liveLines(gate.db)) {
        if (lines.some(({ tables }) => tables?.approvals[0]?.id === approvalId))
          await erase(server, { decision: (await session.authorize()).id });
        yield* lines.map((line) => JSON.stringify(line));
      }
    }
    expect(await verify(live(), { ...options, live: true })).toMatchObject({ problems: [], erased: 2 });
  });
});

describe("a dishonest server", () => {
  test("that signs an answer which its policy did not give is caught by a replay alone", async () => {
    const server = await newServer();
    const { ledger } = server.gate;
    const asked = await (await (await newProject(server)).open()).authorize();
    const line = parseLines(await exported(server)).find(({ index }) => index === Number(asked.index));
    const [{ decision }, content] = [JSON.parse(line.body), JSON.parse(line.content)];
    const event = {
      type: "decision.made",
      decision: { ...decision, id: "dec_forged", outcome: "ALLOW" },
      request: null,
      spend: null,
    };
    const forged = draftOf(event, "key:host", Date.now(), {
      ...content,
      verdict: { ...content.verdict, outcome: "ALLOW" },
    });
    const { index } = await ledger.append(forged, {
      basis: { control: ledger.head.control, records: new Set() },
      retryKey: null,
    });
    const file = await exported(server);
    expect((await verifyText(file, ledger.signer)).intact).toBe(true);
    expect((await verifyText(file, ledger.signer, { replay: true })).problems).toEqual([
      { index, message: `Entry ${index} does not replay: it records ALLOW, and its policy answers REQUIRE_APPROVAL.` },
    ]);
  });

  test("that rolls the ledger back is caught by a kept checkpoint, in a whole file, a partial one and live", async () => {
    const server = await newServer();
    const project = await newProject(server);
    const { signer, head } = server.gate.ledger;
    await project.approved();
    const { size, frontier } = server.gate.ledger.head;
    const root = rootOf(frontier);
    const checks = async (kept, extended = head.size) =>
      [
        await verifyText(await exported(server), signer, { kept: [kept] }),
        await verifyText(await exported(server, { list: "decisions", extends: extended }), signer, { kept: [kept] }),
        await verifyLive(server, { kept: [kept] }),
      ].map(messages);
    const all = (pattern) => Array(3).fill(expect.stringMatching(pattern));
    expect(await checks(head.checkpoint)).toEqual(["", "", ""]);
    expect(await checks(signCheckpoint({ size: head.size, root }, signer))).toEqual(
      all(/rolled back and written again/),
    );
    expect(await checks(signCheckpoint({ size, root: rootOf(head.frontier) }, signer))).toEqual(
      all(/rolled back and written again/),
    );
    expect(await checks(signCheckpoint({ size: size + 1, root }, signer))).toEqual(all(/has been rolled back/));
    expect((await checks(head.checkpoint, 1))[1]).toMatch(/Export it with --extends/);
  });
});

describe("rotation", () => {
  test("keeps old exports, checkpoints and receipts verifiable, from the earlier key or the later", async () => {
    const server = await newServer();
    const session = await (await newProject(server)).open();
    const { signer: first } = server.gate.ledger;
    const { receipt } = await session.authorize({ operation: READ });
    const [oldFile, { checkpoint }] = [await exported(server), server.gate.ledger.head];
    await rotate(server);
    const { signer: second } = server.gate.ledger;
    await rotate(server);
    const { signer: third } = server.gate.ledger;
    const fresh = await session.authorize({ operation: READ });
    expect(new Set([first, second, third].map(({ verifierKey }) => verifierKey)).size).toBe(3);
    expect(readFileSync(join(server.dataDir, "signing.key"), "utf8")).toContain(third.keyId.toString("hex"));
    expect(existsSync(join(server.dataDir, "signing.next.key"))).toBe(false);

    const file = await exported(server);
    for (const key of [first, second, third]) {
      expect(await verifyText(file, key, { kept: [checkpoint] })).toMatchObject({
        problems: [],
        verifierKey: third.verifierKey,
      });
    }
    const { rotations } = parseLines(file)[0];
    expect(messages(await verifyText(oldFile, third))).toMatch(/add --rotations/);
    expect((await verifyText(oldFile, third, { rotations })).problems).toEqual([]);
    const { size, frontier } = server.gate.ledger.head;
    for (const trusted of [first, third]) {
      expect(
        openChainedCheckpoint(signCheckpoint({ size, root: rootOf(frontier) }, first), keyChain(trusted, rotations)),
      ).toBeNull();
    }
    expect(
      keyChain(
        first,
        rotations.map((note) => note.replace(/\n— [^\n]+/, "")),
      ),
    ).toHaveLength(1);

    const jwks = await (await fetch(`${server.origin}/.well-known/jwks.json`)).json();
    for (const { id, token } of [receipt, fresh.receipt])
      expect(await verifyReceipt(token, { jwks, operation: READ })).toMatchObject({ id });
    const stolen = new SignJWT(decodeJwt(receipt.token))
      .setProtectedHeader(decodeProtectedHeader(receipt.token))
      .setExpirationTime("1h");
    await expect(verifyReceipt(await stolen.sign(first.privateKey), { jwks, operation: READ })).rejects.toThrow(
      /retired/,
    );
  });

  test.skipIf(!hasPostgres)(
    "reaches servers that share the directory or hold the prepared key, and stops one that does not",
    async () => {
      const server = await newServer();
      const apart = () => {
        const dataDir = mkdtempSync(join(tmpdir(), "throughline-apart-"));
        onTestFinished(() => rmSync(dataDir, { recursive: true, force: true }));
        cpSync(server.dataDir, dataDir, { recursive: true });
        return newServer({ beside: { dataDir, databaseUrl: server.databaseUrl } });
      };
      const [sharing, forgotten] = [await newServer({ beside: server }), await apart()];
      const next = await server.gql(server.adminKey, "mutation { prepareSigningKey }");
      const prepared = await apart();
      const session = await (await newProject(server)).open();
      for (const on of [forgotten, forgotten]) await session.authorize({ operation: READ }, on);
      expect(await rotate(server)).toEqual({ verifierKey: next });

      for (const on of [sharing, prepared])
        expect((await session.authorize({ operation: READ }, on)).outcome).toBe("ALLOW");
      await expect(session.authorize({ operation: READ }, forgotten)).rejects.toThrow(/copy the new one/);
      cpSync(join(server.dataDir, "signing.key"), join(forgotten.dataDir, "signing.key"));
      expect((await session.authorize({ operation: PUSH }, forgotten)).outcome).toBe("REQUIRE_APPROVAL");
      await Promise.allSettled([rotate(server), rotate(sharing), rotate(server)]);
      expect((await verifyLive(await newServer({ beside: server }))).problems).toEqual([]);
    },
  );
});
