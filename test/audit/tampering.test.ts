import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { jsonLine, SEAL_HEADING } from "../../src/audit/lines.ts";
import { PROJECTIONS } from "../../src/audit/verify/rows.ts";
import { leafHash } from "../../src/ledger/merkle.ts";
import { generateSigningKey, parseSigningKey, signNote } from "../../src/ledger/note.ts";
import { sha256 } from "../../src/model/digest.ts";
import { newProject } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";
import {
  alterer,
  busyTask,
  EVERY_ENTRY_SERVER,
  everyOtherEntry,
  exported,
  messages,
  parseLines,
  verifyLive,
  verifyText,
} from "./support.ts";

const TABLES = [...Object.keys(PROJECTIONS), "entries", "contents"];

let altered: Awaited<ReturnType<typeof alterer>>;
let server: any;
let task: any;
let key: any;
let text: string;
let lines: any[];
/** The first entry of each type. */
let samples: any[];
const conditions = new Map();

const admin = (query, variables?) => server.gql(server.adminKey, query, variables);
const typeOf = (line) => line.body && JSON.parse(line.body).type;

async function recordEightConditions() {
  const project = await newProject(server);
  const first = await project.open();
  const second = await project.open({ resumes: first.id });
  const claims = {
    "the original session": { sessionId: first.id },
    "a resumed session": { sessionId: second.id },
    "an unregistered session": { sessionId: "never-registered" },
    "another agent": { sessionId: first.id, agent: "dev-2" },
    "another task": { sessionId: first.id, task: "task-2" },
    "another thread": { sessionId: first.id, thread: "thread-2" },
    "no session, with a reason": { sessionlessReason: "nightly clean-up" },
    "no session and no reason": {},
  };
  for (const [name, claim] of Object.entries(claims)) conditions.set(name, await project.record(claim));
}

beforeAll(async () => {
  server = await startTestServer(EVERY_ENTRY_SERVER);
  key = server.gate.ledger.signer;
  task = await busyTask(server);
  await recordEightConditions();
  await server.createKey({ subject: "left", person: "left@x.example", permissions: ["AUDIT"] });
  await admin('mutation { removePerson(person: "left@x.example") { __typename } }');
  await admin('mutation { restorePerson(person: "left@x.example") }');
  await everyOtherEntry(server, task);
  await task.open();
  text = await exported(server);
  lines = parseLines(text);
  samples = [
    ...new Map(
      lines
        .filter(typeOf)
        .reverse()
        .map((line) => [typeOf(line), line]),
    ).values(),
  ];
  altered = await alterer(server, TABLES);
});
afterAll(() => server.stop());

/** Verifies lines under a fresh seal, as a dishonest server could give them, so that the seal is not what catches it. */
function verifyResealed(altered, options?) {
  const body = altered
    .filter(({ kind }) => kind !== "end")
    .map(jsonLine)
    .join("");
  const seal = signNote([SEAL_HEADING, sha256(body).toString("base64")], [server.gate.ledger.signer]);
  return verifyText(body + jsonLine({ kind: "end", seal }), key, options);
}

const replacing = (line, ...others) => lines.flatMap((each) => (each === line ? others : [each]));

function expectNamed(verdict, index, what) {
  expect(verdict.intact, what).toBe(false);
  expect(
    verdict.problems.map((problem) => problem.index),
    `${what}: ${messages(verdict)}`,
  ).toContain(index);
}

describe("untouched", () => {
  test("the ledger has every type of entry, and it verifies and replays from a file and live", async () => {
    expect(samples).toHaveLength(28);
    for (const verdict of [await verifyText(text, key, { replay: true }), await verifyLive(server, { replay: true })]) {
      expect(verdict).toMatchObject({
        intact: true,
        problems: [],
        erased: 1,
        replayed: { same: 24, different: 0, redacted: 1, erased: 1 },
      });
    }
    expect((await verifyResealed(lines)).intact).toBe(true);
  });

  test.each([
    ["CRLF", (file) => file.replaceAll("\n", "\r\n")],
    ["CR", (file) => file.replaceAll("\n", "\r")],
    ["a byte order mark and blank lines", (file) => `\ufeff${file}\n\n`],
    ["no last line end", (file) => file.trimEnd()],
  ])("a file with %s verifies", async (_, resave) => {
    expect((await verifyText(resave(text), key)).problems).toEqual([]);
  });

  test("each record says that it is intact", async () => {
    for (const list of ["decisions", "approvals", "sessions", "invocations"]) {
      const { nodes } = await admin(`{ ${list} { nodes { integrity { intact problems } } } }`);
      expect(nodes.length).toBeGreaterThan(3);
      for (const { integrity } of nodes) expect(integrity).toEqual({ intact: true, problems: [] });
    }
  });
});

describe("in the file", () => {
  const later = (line) => ({ ...line, body: line.body.replace(/"at":"20/, '"at":"21') });
  const ways = {
    changed: (line) => replacing(line, later(line)),
    removed: (line) => replacing(line),
    repeated: (line) => replacing(line, line, line),
    "added beside": (line) => replacing(line, later(line), line),
    "moved to the end": (line) => [...replacing(line), line],
  };
  test.each(Object.keys(ways))("an entry of each type that is %s is named", async (way) => {
    for (const line of samples) expectNamed(await verifyResealed(ways[way](line)), line.index, typeOf(line));
  });

  test("an entry that is changed together with its hash is caught by the root", async () => {
    const line = later(samples[0]);
    const verdict = await verifyResealed(
      replacing(samples[0], { ...line, hash: leafHash(line.body).toString("base64") }),
    );
    expect(messages(verdict)).toMatch(/do not give the signed root/);
  });

  test("two entries that trade bodies and hashes are named", async () => {
    const [one, other] = samples;
    const traded = lines.map((line) =>
      line === one ? { ...other, index: one.index } : line === other ? { ...one, index: other.index } : line,
    );
    expectNamed(await verifyResealed(traded), one.index, "traded");
  });

  test("content that is changed, removed, passed off as erased or withheld, or added is named", async () => {
    for (const line of samples) {
      const { content, salt, ...bare } = line;
      const forgeries =
        content === undefined
          ? [{ ...line, salt: "AAAAAAAAAAAAAAAAAAAAAA==", content: "{}" }]
          : [
              { ...line, content: `${content} ` },
              {
                ...line,
                content: content.slice(1),
                salt: Buffer.concat([Buffer.from(salt, "base64"), Buffer.from("{")]).toString("base64"),
              },
              { ...bare, erased: true },
              { ...bare, withheld: true },
            ];
      for (const forged of forgeries)
        expectNamed(await verifyResealed(replacing(line, forged)), line.index, typeOf(line));
    }
  });

  test("a policy that is changed or removed is caught", async () => {
    const policy = lines.find(({ kind }) => kind === "policy");
    expect(messages(await verifyResealed(replacing(policy, { ...policy, settings: {} })))).toMatch(
      /policy .* has been changed/,
    );
    expect(messages(await verifyResealed(replacing(policy)))).toMatch(/policy .* is missing/);
  });

  test("a file that is cut off anywhere, or has more after its end, fails", async () => {
    const end = text.lastIndexOf('{"kind":"end"');
    for (const length of [
      0,
      10,
      text.indexOf("\n") + 1,
      text.length >> 1,
      text.lastIndexOf("\n", end - 2) + 1,
      end,
      text.length - 5,
    ]) {
      expect(messages(await verifyText(text.slice(0, length), key)), `at ${length}`).toMatch(
        /cut off|empty|not the header/,
      );
    }
    expect(messages(await verifyResealed(lines.slice(0, -2)))).toMatch(/missing from the end/);
    expect(messages(await verifyText(text + jsonLine(samples[0]), key))).toMatch(/added after the end/);
  });

  test("another key, or a header that is edited, fails", async () => {
    const stranger = parseSigningKey(generateSigningKey(key.name));
    expect(messages(await verifyText(text, stranger))).toMatch(/not signed by the given key/);
    expect(messages(await verifyText(text.replace('"exportedBy":"', '"exportedBy":"not '), key))).toMatch(
      /seal does not match/,
    );
  });

  test("a partial file proves its entries, and the same alterations fail", async () => {
    const partial = parseLines(await exported(server, { filter: { project: task.owner.project } }));
    const entries = partial.filter(({ kind }) => kind === "entry");
    expect(await verifyResealed(partial, { replay: true })).toMatchObject({
      intact: true,
      partial: true,
      entries: entries.length,
      erased: 1,
    });
    const [line, next] = [entries[2], entries[3]];
    const instead = (...others) => partial.flatMap((each) => (each === line ? others : [each]));
    expectNamed(await verifyResealed(instead(later(line))), line.index, "changed");
    expectNamed(await verifyResealed(instead()), next.index, "removed");
    expectNamed(await verifyResealed(instead(next, line)), line.index, "reordered");
    expect(messages(await verifyResealed(partial.filter(({ kind }) => kind !== "erasure")))).toMatch(
      /no erasure covers it/,
    );
    const lastGone = partial.filter((each) => each !== entries.at(-1));
    expect(messages(await verifyText(lastGone.map(jsonLine).join(""), key))).toMatch(/seal does not match/);
    expect((await verifyResealed([{ ...partial[0], partial: false }, ...partial.slice(1)])).intact).toBe(false);
  });
});

describe("in the database", () => {
  test.each([
    "update entries set body = body",
    "delete from entries",
    "truncate entries",
    "update contents set body = body",
    "delete from contents",
    "truncate contents",
    "delete from erasures",
    "insert into erasures values (3, now(), 'nobody', 4, 9)",
  ])("%s is refused", async (statement) => {
    await expect(sql.raw(statement).execute(server.gate.db)).rejects.toThrow(/refused/);
  });

  test.each(Object.keys(PROJECTIONS))(
    "a row of %s that is changed, removed, moved or added is named",
    async (table) => {
      const { index, ...row } = await server.gate.db
        .selectFrom(table)
        .selectAll()
        .orderBy("index")
        .executeTakeFirstOrThrow();
      const own = `where index = ${index}`;
      const distinct = ["id", "secret_digest", "retry_key", "approval_id"]
        .filter((column) => column in row)
        .map((column) => `${column} = ${column} || 'x'`);
      const sets = ["index = 1000000", ...distinct, ...("first" in row ? ["first = -first"] : [])];
      const copy = `create temp table copied on commit drop as select * from ${table} ${own} limit 1; update copied set ${sets}; insert into ${table} table copied`;
      expectNamed(await altered(`update ${table} set at = at + interval '1 second' ${own}`), index, "changed");
      expectNamed(await altered(`delete from ${table} ${own}`), index, "removed");
      expectNamed(await altered(`update ${table} set index = -1 ${own}`), index, "moved");
      expectNamed(await altered(copy), 1_000_000, "added");
    },
  );

  test("entries of every type that are changed, removed, reordered or added are named, live and in an export", async () => {
    const indexes = samples.map(({ index }) => index);
    const withContent = samples.filter(({ content }) => content).map(({ index }) => index);
    const [one, other] = indexes;
    const cases = [
      [`update entries set body = replace(body, '"at":"20', '"at":"21') where index in (${indexes})`, indexes],
      [`update entries set body = 'nonsense' where index = ${one}`, [one]],
      [`delete from entries where index in (${indexes})`, indexes.filter((index) => !indexes.includes(index - 1))],
      [
        `update entries e set body = k.body, hashes = k.hashes from kept.entries k where (e.index, k.index) in ((${one}, ${other}), (${other}, ${one}))`,
        [one, other],
      ],
      [`update contents set body = '{}' where index in (${withContent})`, withContent],
      [`update contents set body = null, packed = substr(packed, 2) where index in (${withContent})`, withContent],
      [`delete from contents where index in (${withContent})`, withContent],
    ];
    for (const [statement, named] of cases) {
      const verdicts = await altered(statement, async () => [
        await verifyLive(server),
        await verifyText(await exported(server), key),
      ]);
      for (const verdict of verdicts) for (const index of named) expectNamed(verdict, index, statement);
    }
    const { size } = server.gate.ledger.head;
    expectNamed(
      await altered(`insert into entries select ${size}, body, hashes from entries where index = 5`),
      size,
      "added",
    );
    expectNamed(
      await altered(`update contents set targets = '{}' where index = ${task.read.index}`),
      Number(task.read.index),
      "targets",
    );
  });

  test("a flipped approval and an edited decision are found, by the command's check and by their own", async () => {
    const integrity = (field, { id }) => admin(`{ ${field}(id: "${id}") { integrity { intact problems } } }`);
    const cases = [
      [
        `update approvals set status = 'APPROVED' where id = '${task.withdrawn.approval.id}'`,
        "approval",
        task.withdrawn.approval,
        /status is "APPROVED" where the ledger says "REVOKED"/,
      ],
      [
        `update votes set caller = 'key:scapegoat' where approval_id = '${task.asked.approval.id}'`,
        "approval",
        task.asked.approval,
        /caller is "key:scapegoat"/,
      ],
      [
        `update decisions set outcome = 'ALLOW' where id = '${task.denied.id}'`,
        "decision",
        task.denied,
        /outcome is "ALLOW" where the ledger says "DENY"/,
      ],
      [
        `update entries set body = replace(body, 'DENY', 'ALLOW') where index = ${task.denied.index}`,
        "decision",
        task.denied,
        new RegExp(`Entry ${task.denied.index} `),
      ],
      [
        `update contents set packed = (select packed from contents where index = ${task.denied.index}) where index = ${task.spent.index}`,
        "decision",
        task.spent,
        /content of entry \d+ has been changed/,
      ],
      [
        `delete from contents where index = ${task.ran.index}; insert into erasures values (3, now(), 'x', ${task.ran.index}, ${task.ran.index})`,
        "invocation",
        task.ran,
        /no erasure covers it/,
      ],
      [
        `update sessions set closed_at = null where id = '${task.first.id}'`,
        "session",
        task.first,
        /closed_at is null/,
      ],
    ];
    for (const [statement, field, record, expected] of cases) {
      const [verdict, own] = await altered(statement, async () => [
        await verifyLive(server),
        await integrity(field, record),
      ]);
      expect(messages(verdict)).toMatch(expected);
      expect(own.integrity).toEqual({ intact: false, problems: [expect.stringMatching(expected)] });
    }
  });

  test("a CSV export breaks off at a missing entry", async () => {
    await altered("delete from entries where index = 7", () =>
      expect(exported(server, { format: "csv" })).rejects.toThrow(),
    );
  });
});

test("each of the eight binding conditions verifies, and fails once its task is changed", async () => {
  expect([...conditions.values()].map(({ binding }) => binding[0]).join("")).toBe("VVIIIINI");
  const retask = (json) => json.replace(/"task":"task-\d"/, '"task":"task-9"');
  for (const [name, invocation] of conditions) {
    const index = Number(invocation.index);
    const line = lines.find((each) => each.index === index);
    const intact = async () =>
      (await admin(`{ invocation(id: "${invocation.id}") { integrity { intact } } }`)).integrity.intact;
    expect(await intact(), name).toBe(true);
    expectNamed(await verifyResealed(replacing(line, { ...line, body: retask(line.body) })), index, name);
    expectNamed(await verifyResealed(replacing(line, { ...line, content: retask(line.content) })), index, name);
    const [verdict, own] = await altered(`update invocations set task = 'task-9' where index = ${index}`, async () => [
      await verifyLive(server),
      await intact(),
    ]);
    expectNamed(verdict, index, name);
    expect(own, name).toBe(false);
  }
});
