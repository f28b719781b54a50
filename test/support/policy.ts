import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { digestOfBytes } from "../../src/model/digest.ts";
import { compile, findOpa } from "../../src/policy/authoring/opa.ts";
import { filesToCompile } from "../../src/policy/authoring/sources.ts";
import { builtInModule, builtInSources } from "../../src/policy/runtime/built-in.ts";

/** Null on a machine with only Node. CI has opa, so there its absence is a failure. */
export const opa = await findOpa().catch((error) => {
  if (process.env.THROUGHLINE_REQUIRE_OPA) throw error;
  return null;
});

/** For `describe.skipIf`. It says what is being left out. */
export function withoutOpa(what) {
  if (!opa) process.stderr.write(`SKIPPED, because opa is not installed: ${what}\n`);
  return !opa;
}

/** A package of operation rules. */
export const rule = (name, body) => `package throughline.operations.rules.${name}\n\n${body}\n`;

/** A draft's `rules`, from a team's files. */
export async function compiledRules(team) {
  const module = await compile(opa, filesToCompile({ builtIn: builtInSources(), team }));
  const files = Object.entries(team).map(([path, text]) => ({ path, text }));
  return { module: module.toString("base64"), files, base: digestOfBytes(builtInModule()), compiler: opa.version };
}

export function writeFiles(directory, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
}

/** A directory with these files, which lasts as long as the test. */
export function scratchWith(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), "throughline-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

const GROUP = "{ direction before after name count }";

const TRIAL = `{ id finished following total examined remaining redacted erased failed simulated
  changes { looser stricter reader assumed redactedLooser redactedStricter } byOutcome ${GROUP} byRule ${GROUP} byAction ${GROUP}
  differences(first: 100) { nodes { decision { id } direction cause before after rules actions codes terms redacted assumed } } }`;

/** The policy API of a test server, as one caller. */
export function policyOf(server, key = server.adminKey) {
  const gql = (query, variables?) => server.gql(key, query, variables);
  const advance = (id) => gql(`mutation ($id: ID!) { advancePolicyTrial(id: $id) ${TRIAL} }`, { id });
  const api = {
    gql,
    advance,
    /** Returns the revision's id. `settings` is an object or a file's text. */
    async publish(settings, draft = {}) {
      const text = typeof settings === "string" ? settings : stringify(settings);
      const query = "mutation ($draft: PolicyDraftInput!) { publishPolicy(draft: $draft) { revision { id } } }";
      return (await gql(query, { draft: { settings: text, ...draft } })).revision.id;
    },
    async activate(revision, replacing?) {
      const query =
        "mutation ($revision: String!, $replacing: String) { activatePolicy(revision: $revision, replacing: $replacing) { result } }";
      return (await gql(query, { revision, replacing })).result;
    },
    rollback: async () => (await gql("mutation { rollbackPolicy { result } }")).result,
    status: () =>
      gql(`{ policyStatus { notices rollbackTo { id } proposal { revision { id } proposedBy rollback }
        activation { revision { id } pinned activatedBy proposedBy rollback } } }`),
    active: async () => (await api.status()).activation.revision.id,
    revision: (id, fields) => gql(`query ($id: String!) { policyRevision(id: $id) { ${fields} } }`, { id }),
    trial: (id) => gql(`query ($id: ID!) { policyTrial(id: $id) ${TRIAL} }`, { id }),
    start: (kind, revision, filter?) =>
      gql(
        `mutation ($kind: PolicyTrialKind!, $revision: String!, $filter: PolicyTrialFilter) {
          startPolicyTrial(kind: $kind, revision: $revision, filter: $filter) ${TRIAL} }`,
        { kind, revision, filter },
      ),
    stop: (id) => gql(`mutation ($id: ID!) { stopPolicyTrial(id: $id) ${TRIAL} }`, { id }),
    async backtest(revision, filter?) {
      let trial = await api.start("BACKTEST", revision, filter);
      while (!trial.finished) trial = await advance(trial.id);
      return trial;
    },
  };
  return api;
}
