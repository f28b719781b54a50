// The compiled module and `opa eval` are two implementations of Rego. They must answer alike.
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { canonicalJson } from "../../src/model/digest.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { runOpa, withFiles } from "../../src/policy/authoring/opa.ts";
import { exampleSchema, inputOf } from "../../src/policy/example.ts";
import { builtInModule, builtInSources } from "../../src/policy/runtime/built-in.ts";
import { ENTRY_POINTS } from "../../src/policy/runtime/entry-points.ts";
import { Runner } from "../../src/policy/runtime/runner.ts";
import { resolveSettings } from "../../src/policy/settings.ts";
import { opa, withoutOpa } from "../support/policy.ts";

const SEED = 20_260_105;

const settings = resolveSettings({
  operations: {
    rules: {
      "données-privées": { effect: "deny", actions: ["fs.*"], targets: ["**/données/**", "**/*秘密*"] },
      features: { effect: "allow", actions: ["git.push"], targets: ["origin/fé*/**"] },
      emoji: { effect: "ask", roles: ["😀*"], message: "Gefährlich ⚠️" },
    },
  },
  approvals: { terms: { main: { targets: ["*/main"], groups: ["équipe", "発行"], approvers: 2 } } },
  accounts: {
    required: { tokyo: { projects: ["東*"], assurance: "VERIFIED" } },
    pools: { équipe: { provider: "anthropic", ids: ["é", "日本"] } },
  },
  counters: { größe: { actions: ["git.*", "net.*"], windowSeconds: 60, maxPerTask: 2 } },
});

const ODD = [
  "é",
  "e\u0301",
  "İ",
  "ß",
  "ǅ",
  "日本",
  "東京",
  "😀",
  "😀x",
  "שלום",
  "\u202e",
  "\u2028",
  "\u00a0",
  "\uffff",
  "\\",
  '"',
  "%s",
  "{x}",
];
const word = fc.oneof(fc.constantFrom("a", "main", "src", ...ODD), fc.string({ unit: "binary", maxLength: 6 }));
const segment = fc.oneof(
  word,
  fc.constantFrom(
    "données",
    "x秘密y",
    ".env",
    ".ENV",
    "ÉCLAIR.PEM",
    ".git",
    "..",
    "*",
    "node_modules",
    ".claude",
    "settings.json",
  ),
);
const path = fc
  .tuple(
    fc.constantFrom("", "", "/", "~/", "/srv/shop/", "/tmp/", "/var/lib/throughline/"),
    fc.array(segment, { maxLength: 3 }),
  )
  .map(([root, segments]) => root + segments.join("/"));
const program = fc.constantFrom(
  "cat",
  "rm -rf",
  "touch",
  "ls",
  "git push origin",
  "npm run",
  "npm install",
  "curl",
  "throughline",
  "export",
  "echo $",
  "python -c",
);
const simple = fc
  .tuple(program, path, fc.constantFrom("", "'"))
  .map(([name, argument, quote]) => `${name} ${quote}${argument}${quote}`);
const operation = fc.oneof(
  fc.array(simple, { minLength: 1, maxLength: 3 }).map((commands) => ({ command: commands.join(" && ") })),
  fc.record({ action: fc.constantFrom("fs.read", "fs.write", "fs.delete"), targets: fc.array(path, { maxLength: 2 }) }),
  fc.record({
    action: fc.constantFrom("git.push", "git.push", "net.fetch", "mcp.call", "déploy.日本"),
    targets: fc.constantFrom(["origin/main"], ["origin/féature/😀"], ["origin/日本"], []),
    params: fc.dictionary(word, fc.oneof(word, fc.integer(), fc.constant(null)), { maxKeys: 2, noNullPrototype: true }),
  }),
);

/** An object with each field left out more often than not, so that most calls get past the session's checks. */
const sparse = (fields, oneIn = 6) =>
  fc
    .record(
      Object.fromEntries(
        Object.entries(fields).map(([name, value]) => [
          name,
          fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary: value, weight: 1 }),
        ]),
      ),
    )
    .map((value) => JSON.parse(JSON.stringify(value)));
const named = fc.record({ provider: fc.constant("anthropic"), id: fc.constantFrom("é", "e\u0301", "日本") });
const account = fc
  .tuple(named, fc.constantFrom("ATTESTED", "VERIFIED"))
  .map(([who, assurance]) => ({ ...who, assurance }));
const voter = fc.record({ caller: word, groups: fc.subarray(["équipe", "発行", "x"]) });
const session = sparse({
  project: word,
  role: word,
  task: word,
  conversation: word,
  host: word,
  goal: word,
  account,
  parents: fc.array(fc.record({ agent: word, role: word }), { maxLength: 2 }),
});
const approval = sparse(
  {
    status: fc.constantFrom("PENDING", "REJECTED", "CONSUMED", "REVOKED", "STALE", "EXPIRED"),
    named: fc.boolean(),
    session,
    snapshot: word,
    approvers: fc.array(voter, { maxLength: 3 }),
    accounts: fc.array(named, { maxLength: 2 }),
  },
  3,
);
const history = fc.nat(3).map((allowed) => ({ größe: { task: { allowed } } }));
const call = fc
  .tuple(
    operation,
    session,
    sparse({ approval, resumes: session, history }, 2),
    sparse({ caller: word, account, session: fc.constant(null) }, 40),
  )
  .map(([what, own, state, odd]) => ({
    retry: null,
    ...inputOf(exampleSchema.parse({ ...what, session: own, ...state, ...odd })),
  }));

const offer = fc.record({
  validSeconds: fc.option(fc.integer({ min: 1, max: 100_000 })),
  uses: fc.integer({ min: 1, max: 12 }),
  accounts: fc.constant([]),
});
const vote = fc
  .tuple(voter, fc.boolean(), offer)
  .map(([who, commented, offered]) => ({ ...who, commented, offer: offered }));
const withSession = call.filter((input) => input.session !== null);
const voting = fc
  .tuple(withSession, vote, fc.array(vote, { maxLength: 2 }), fc.constantFrom(null, null, 60, 100_000))
  .map(([{ now, session, parts }, vote, earlier, standingSeconds]) => ({
    now,
    session,
    parts,
    vote,
    earlier,
    standingSeconds,
  }));
const claiming = fc
  .tuple(withSession, sparse({ task: word, agent: word, sessionId: fc.constant(null), sessionlessReason: word }, 3))
  .map(([{ now, principal, session }, changes]) => {
    const { project, agent, task, thread, id } = session;
    const claim = { project, agent, task, thread, sessionId: id, sessionlessReason: null, receiptId: null, ...changes };
    return { now, principal, claim, session: claim.sessionId && session, receipt: null };
  });

/** Every list in a verdict is a set, and the two write sets in different orders. */
function sorted(value) {
  if (Array.isArray(value))
    return value
      .map((item) => canonicalJson(sorted(item)))
      .sort()
      .map((text) => JSON.parse(text));
  return value && typeof value === "object"
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, sorted(item)]))
    : value;
}

async function verdictsOf(entryPoint, inputs) {
  const files = { ...builtInSources(), "data.json": JSON.stringify({ settings }) };
  const query = `[verdict | some each in input; verdict := data.${ENTRY_POINTS[entryPoint].replaceAll("/", ".")} with input as each]`;
  const args = [
    "eval",
    "--format",
    "raw",
    "--input",
    "inputs.json",
    ...Object.keys(files).flatMap((file) => ["--data", file]),
    query,
  ];
  const { stdout, stderr } = await withFiles({ ...files, "inputs.json": JSON.stringify(inputs) }, (directory) =>
    runOpa(opa, directory, args),
  );
  expect(stderr).toBe("");
  const expected = JSON.parse(stdout);
  expect(expected).toHaveLength(inputs.length);

  const runner = new Runner(new WebAssembly.Module(builtInModule()), { settings }, DEFAULT_LIMITS);
  onTestFinished(() => runner.stop());
  const answers = await Promise.all(
    inputs.map((input) => runner.evaluate(ENTRY_POINTS[entryPoint], JSON.stringify(input))),
  );
  for (const [position, answer] of answers.entries()) {
    expect(sorted(JSON.parse(answer)), JSON.stringify(inputs[position])).toEqual(sorted(expected[position]));
  }
  return expected;
}

describe.skipIf(withoutOpa("the comparison of the module with opa eval"))(
  "the module agrees with opa eval",
  { timeout: 180_000 },
  () => {
    test("on 2,000 calls", async () => {
      const inputs = fc.sample(call, { seed: SEED, numRuns: 2_000 });
      const verdicts = await verdictsOf("authorize", inputs);
      // The inputs must reach into the policy for the agreement to mean anything.
      const distinct = (pick) => new Set(verdicts.flatMap(pick));
      expect(inputs.filter((input) => /[^ -~]/.test(JSON.stringify(input))).length).toBeGreaterThan(1_500);
      expect([...distinct(({ step }) => step.kind)].sort()).toEqual(["allow", "await", "refuse", "request", "spend"]);
      expect(distinct(({ reasons }) => reasons.map(({ code }) => code)).size).toBeGreaterThan(20);
      expect([...distinct(({ rulings }) => rulings.map(({ rule }) => rule))]).toEqual(
        expect.arrayContaining([
          "données-privées",
          "features",
          "emoji",
          "secret-file",
          "catastrophic",
          "own-files",
          "workspace",
        ]),
      );
    });

    test("on 200 votes and 200 invocations", async () => {
      const votes = await verdictsOf("vote", fc.sample(voting, { seed: SEED, numRuns: 200 }));
      const bindings = await verdictsOf("binding", fc.sample(claiming, { seed: SEED, numRuns: 200 }));
      expect(new Set(votes.map(({ accepted }) => accepted)).size).toBe(2);
      expect(new Set(bindings.map(({ binding }) => binding)).size).toBe(3);
    });
  },
);
