import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { jsonLine, SEAL_HEADING } from "../../src/audit/lines.ts";
import { FINDING_KINDS } from "../../src/audit/search/findings.ts";
import { signCheckpoint, signNote } from "../../src/ledger/note.ts";
import { sha256 } from "../../src/model/digest.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { startTestServer } from "../support/server.ts";
import { isSigned, verifyEvidence } from "./other-verifier.ts";
import { busyTask, erase, exported, parseLines, rotate } from "./support.ts";

const read = (path) => readFileSync(packagePath(path), "utf8");
const [GUIDE, FORMAT] = [read("docs/auditing.md"), read("docs/ledger-format.md")];

let server: any;
let task: any;
let kept: any;
let whole: string;
let partial: string;

beforeAll(async () => {
  server = await startTestServer();
  task = await busyTask(server);
  kept = server.gate.ledger.head;
  await erase(server, { decision: task.read.id });
  await rotate(server);
  await task.second.authorize({ justification: "café \u2028 😀" });
  whole = await exported(server);
  partial = await exported(server, { list: "decisions", extends: kept.size });
});
afterAll(() => server.stop());

describe("the auditor's guide", () => {
  const queries = [...GUIDE.matchAll(/```graphql\n(.*?)```/gs)].map(([, query]) => query);

  test("has queries that are valid, and that find something for an auditor", async () => {
    const key = await server.createKey({ subject: "auditor", permissions: ["AUDIT"] });
    expect(queries).toHaveLength(6);
    for (const query of queries) {
      const answer = await server.gql(key, query.replaceAll('"shop"', JSON.stringify(task.owner.project)));
      expect((answer.nodes ?? answer).length, query).toBeGreaterThan(0);
    }
  });

  test("lists every finding", () => {
    expect([...GUIDE.matchAll(/^\| `([A-Z_]+)` \|/gm)].map(([, kind]) => kind)).toEqual(FINDING_KINDS);
  });
});

describe("the page on the format", () => {
  test("lists every type of entry, and its example is signed", () => {
    const types = [...read("src/model/events.ts").matchAll(/^ {2}"(\w+\.\w+)":/gm)].map(([, type]) => type);
    expect(types).toContain("decision.made");
    expect(types.filter((type) => !FORMAT.includes(`\`${type}\``))).toEqual([]);
    const [, note, key] = /```\n(throughline\/.*?)```\s+That checkpoint verifies under `(.*?)`/s.exec(FORMAT);
    expect(isSigned(note, key)).toBe(true);
  });

  test("is enough to accept real exports, from the key before a rotation or the one after", async () => {
    const limited = await server.createKey({ subject: "few", permissions: ["AUDIT"], projects: [task.owner.project] });
    expect(parseLines(partial).map(({ kind }) => kind)).toContain("erasure");
    for (const { verifierKey } of [kept.signer, server.gate.ledger.signer]) {
      expect(verifyEvidence(whole, verifierKey, kept.checkpoint)).toBe(kept.size + 3);
      expect(verifyEvidence(`\uFEFF${partial.replaceAll("\n", "\r\n")}`, verifierKey, kept.checkpoint)).toBe(9);
      expect(verifyEvidence(await exported(server, {}, limited), verifierKey)).toBe(25);
    }
  });

  /** Under a fresh seal, so that the seal is not what catches it. */
  function resealed(text, change) {
    const body = parseLines(text).slice(0, -1).flatMap(change).map(jsonLine).join("");
    const seal = signNote([SEAL_HEADING, sha256(body).toString("base64")], [server.gate.ledger.signer]);
    return body + jsonLine({ kind: "end", seal });
  }

  const denial = (change) => (line) => (line.index === Number(task.denied.index) ? change(line) : line);
  const policy = (change) => (line) => (line.kind === "policy" ? change(line) : line);

  test.each([
    ["a changed entry", "entries", denial((line) => ({ ...line, body: line.body.replace("DENY", "ALLOW") }))],
    ["a removed entry", "entries", denial(() => [])],
    ["a repeated entry", "entries", denial((line) => [line, line])],
    ["changed content", "content", denial((line) => ({ ...line, content: `${line.content} ` }))],
    ["content passed off as erased", "erasures", denial(({ content, salt, ...line }) => ({ ...line, erased: true }))],
    ["a changed policy", "policies", policy((line) => ({ ...line, settings: {} }))],
    ["a removed policy", "policies", policy(() => [])],
  ])("is enough to refuse %s", (_, check, change) => {
    for (const text of [whole, partial])
      expect(() => verifyEvidence(resealed(text, change), kept.signer.verifierKey)).toThrow(check);
  });

  test("is enough to refuse an edited header, a cut-off file, a stranger's key and another history", () => {
    const key = kept.signer.verifierKey;
    const fork = signCheckpoint({ size: kept.size, root: sha256("another history") }, kept.signer);
    for (const text of [whole, partial]) {
      expect(() => verifyEvidence(text.replace("key:admin", "key:other"), key)).toThrow("seal");
      expect(() => verifyEvidence(text.slice(0, text.indexOf('{"kind":"end"')), key)).toThrow("frame");
      expect(() => verifyEvidence(text, /verifies under `(.*?)`/.exec(FORMAT)[1])).toThrow("checkpoint");
      expect(() => verifyEvidence(text, key, fork)).toThrow("kept checkpoint");
    }
  });
});
