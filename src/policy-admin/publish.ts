import { commentOf } from "../gate/approvals/votes.ts";
import { commitAs } from "../gate/commit.ts";
import type { Gate } from "../gate/gate.ts";
import { requireUnlimited } from "../identity/access.ts";
import { digestOfBytes } from "../model/digest.ts";
import { messageOf, SetupError } from "../model/errors.ts";
import { badInput } from "../model/limits.ts";
import type { CompiledRules, Provenance, PublishedRevision } from "../model/policy.ts";
import type { Credential } from "../model/principal.ts";
import { compile, findOpa } from "../policy/authoring/opa.ts";
import { filesToCompile, requireTeamData } from "../policy/authoring/sources.ts";
import { requireSupport } from "../policy/authoring/support.ts";
import { type Bundle, revisionOf } from "../policy/runtime/policy.ts";
import {
  type Files,
  findRevision,
  type Revision,
  readBundle,
  readSources,
  type Sources,
  storeBlobs,
} from "../policy/runtime/revisions.ts";
import { smokeTest } from "../policy/runtime/smoke.ts";
import { parseSettings } from "../policy/settings.ts";
import { requireRevision } from "./revisions.ts";

export type PolicyDraft = { settings: string; rules?: CompiledRules | null; rulesFrom?: string | null };

/** A draft that has passed every check. */
export type Candidate = { bundle: Bundle; sources: Sources } & Pick<PublishedRevision, "base" | "provenance">;

type Rules = { module: Uint8Array; builtIn: Files; team: Files; baseModule: string; provenance: Provenance };

const MAX_FILES = 500;

export async function publishPolicy(
  gate: Gate,
  credential: Credential,
  draft: PolicyDraft,
  comment?: string | null,
): Promise<{ revision: Revision; created: boolean }> {
  requireUnlimited(credential, "EDIT_POLICY");
  const content = commentOf(comment);
  const { bundle, sources, ...facts } = await checkDraft(gate, draft);
  const id = revisionOf(bundle);
  const digests = await storeBlobs(gate.db, bundle, sources);
  const created = await commitAs(gate, credential, async ({ db, append }) => {
    if (await findRevision(db, id)) return false;
    const revision = { id, ...digests, ...facts, version: gate.builtInPolicy.version, builtIn: false };
    append({ type: "policy.published", revision }, credential.caller, content);
    return true;
  });
  return { revision: await requireRevision(gate, id), created };
}

/** Stores nothing. Whatever is wrong with the draft is BAD_USER_INPUT. */
export async function checkDraft(
  gate: Gate,
  { settings: text, rules: upload, rulesFrom }: PolicyDraft,
): Promise<Candidate> {
  if (upload && rulesFrom != null) throw badInput("Give `rules` or `rulesFrom`, not both.");
  try {
    const settings = parseSettings(text, "settings.yaml");
    const { module, builtIn, team, baseModule, provenance } = upload
      ? await uploadedRules(gate, upload)
      : await storedRules(gate, rulesFrom ?? "built-in");
    requireTeamData(team, settings);
    requireSupport({ builtIn, team }, settings);
    const problem = await smokeTest({ module, settings }, gate.limits);
    if (problem !== null) throw badInput(`The policy cannot serve. ${problem}`);
    const base = { module: baseModule, settings: gate.builtInPolicy.base.settings };
    return { bundle: { module, settings }, sources: { builtIn, team, settings: text }, base, provenance };
  } catch (error) {
    throw error instanceof SetupError ? badInput(error.message) : error;
  }
}

/** Where a revision has no Rego of a team's, it is the newest built-in rules that are meant. */
async function storedRules(gate: Gate, name: string): Promise<Rules> {
  const revision = await requireRevision(gate, name);
  if (revision.provenance === "SHIPPED") {
    const { bundle, sources, base } = gate.builtInPolicy;
    return {
      module: bundle.module,
      builtIn: sources.builtIn,
      team: {},
      baseModule: base.module,
      provenance: "SHIPPED",
    };
  }
  const { builtIn, team } = await readSources(gate.db, revision);
  const { module } = await readBundle(gate.db, revision);
  return { module, builtIn, team, baseModule: revision.base_module, provenance: revision.provenance };
}

async function uploadedRules({ builtInPolicy, limits }: Gate, upload: CompiledRules): Promise<Rules> {
  const { base, version, sources } = builtInPolicy;
  if (upload.base !== base.module) {
    throw badInput(
      `These rules were built on other built-in rules than this server's. Build them with Throughline ${version}.`,
    );
  }
  const module = Buffer.from(upload.module, "base64");
  if (module.length > limits.policyModuleBytes) {
    throw badInput(
      `The module has ${module.length} bytes, and the limit is ${limits.policyModuleBytes}. Move tables of data to the settings.`,
    );
  }
  if (!WebAssembly.validate(module)) throw badInput("rules.module is not a WebAssembly module in base64.");
  if (upload.files.length > MAX_FILES) throw badInput(`A policy has at most ${MAX_FILES} files of its own.`);
  const team = Object.fromEntries(upload.files.map(({ path, text }) => [path, text]));
  if (Object.keys(team).length < upload.files.length) throw badInput("rules.files names one path twice.");
  const provenance = await provenanceOf(module, filesToCompile({ builtIn: sources.builtIn, team }), upload.compiler);
  return { module, builtIn: sources.builtIn, team, baseModule: base.module, provenance };
}

/** Another version of opa makes other bytes, so only a mismatch under the uploader's own version proves anything. */
async function provenanceOf(module: Buffer, files: Files, compiler: string): Promise<Provenance> {
  const opa = await findOpa().catch(() => null);
  if (!opa) return "UNVERIFIED";
  const rebuilt = await compile(opa, files).catch((error: unknown) => messageOf(error));
  if (typeof rebuilt !== "string" && digestOfBytes(rebuilt) === digestOfBytes(module)) return "RECOMPILED";
  if (opa.version !== compiler) return "UNVERIFIED";
  throw badInput(
    typeof rebuilt === "string"
      ? rebuilt
      : `opa ${compiler} compiles these sources to another module than this one. Build again.`,
  );
}
