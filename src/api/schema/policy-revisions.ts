import { stringify } from "yaml";
import { requireUnlimited } from "../../identity/access.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Provenance } from "../../model/policy.ts";
import {
  type FileChange,
  fileChanges,
  patchOf,
  type SettingChange,
  settingChanges,
} from "../../policy/authoring/compare.ts";
import { filesToCompile } from "../../policy/authoring/sources.ts";
import { unknownActions } from "../../policy/authoring/warnings.ts";
import { revisionOf, shortRevision } from "../../policy/runtime/policy.ts";
import type { Revision } from "../../policy/runtime/revisions.ts";
import { checkDraft, publishPolicy } from "../../policy-admin/publish.ts";
import { listRevisions, lookUpRevision, requireReader, requireRevision } from "../../policy-admin/revisions.ts";
import { isOutdated } from "../../policy-admin/start.ts";
import { builder, describedEnum } from "./builder.ts";
import { connectionOf, pageArgs } from "./connection.ts";

export const REVISION_NAME = "A revision's digest or its first digits, `active` or `built-in`.";

export const READERS = "Takes EDIT_POLICY or AUDIT, for all projects.";

export const EDITORS = "Takes EDIT_POLICY for all projects.";

const ProvenanceType = describedEnum<Provenance>(
  "PolicyProvenance",
  "Whether the sources are known to be the module's.",
  {
    SHIPPED: "The module is the one that came with Throughline, and so are the sources.",
    RECOMPILED: "The server compiled the sources itself and got the same bytes.",
    UNVERIFIED: "Only the author says so: the server had no opa, or another version of it.",
  },
);

const FileType = builder.objectRef<[path: string, text: string]>("PolicyFile").implement({
  description: "One Rego source.",
  fields: (t) => ({
    path: t.string({
      description: "Under built-in/, or a team's rules/, lib/ or replace/.",
      resolve: ([path]) => path,
    }),
    text: t.string({ description: "Its content.", resolve: ([, text]) => text }),
    builtIn: t.boolean({
      description: "Whether it came with Throughline.",
      resolve: ([path]) => path.startsWith("built-in/"),
    }),
  }),
});

export const PolicyRevisionType = builder.objectRef<Revision>("PolicyRevision").implement({
  description: "A compiled module and its settings. It never changes.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The digest of module and settings, as in a decision's `policyRevision`." }),
    shortId: t.string({ description: "Its first 12 digits.", resolve: ({ id }) => shortRevision(id) }),
    at: t.expose("at", { type: "DateTime", description: "When it was first stored." }),
    author: t.exposeString("author", { description: "Who first published it, or `server`." }),
    authorName: t.string({
      description: "The same by name: their person, if they have one.",
      resolve: (row, _, { load }) => load.actorName(row),
    }),
    comment: t.string({
      nullable: true,
      description: "The author's words.",
      resolve: (row, _, { load }) => load.comment(row),
    }),
    builtIn: t.exposeBoolean("built_in", {
      description: "A server made it from its package and its `policySettings`.",
    }),
    active: t.boolean({
      description: "Whether it decides now.",
      resolve: async ({ id }, _, { load }) => (await load.activation())?.revision === id,
    }),
    version: t.exposeString("version", { description: "The version of the server that stored it." }),
    outdated: t.boolean({
      description: "It adds to other built-in rules or settings than this server has, as after an upgrade.",
      resolve: (revision, _, { gate }) => isOutdated(gate, revision),
    }),
    provenance: t.expose("provenance", { type: ProvenanceType, description: "Show it wherever `files` are shown." }),
    module: t.exposeString("module", { description: "The digest of the WebAssembly module." }),
    files: t.field({
      type: [FileType],
      description: "The Rego. See `provenance` for whether it is known to be the module's.",
      resolve: async (revision, _, { load }) => Object.entries(filesToCompile(await load.sources(revision))),
    }),
    settingsFile: t.string({
      description: "The YAML that was laid over the built-in settings. Edit this to publish a change.",
      resolve: async (revision, _, { load }) => (await load.sources(revision)).settings,
    }),
    settings: t.field({
      type: "JSON",
      description: "Every setting, as the rules see it.",
      resolve: (revision, _, { load }) => load.settings(revision),
    }),
    settingsYaml: t.string({
      description: "The same, as YAML.",
      resolve: async (revision, _, { load }) => stringify(await load.settings(revision)),
    }),
  }),
});

const SettingChangeType = builder.objectRef<SettingChange>("PolicySettingChange").implement({
  description: "One setting that differs.",
  fields: (t) => ({
    setting: t.exposeString("setting", { description: "Its dotted path." }),
    before: t.expose("before", { type: "JSON", nullable: true, description: "Null if it is new." }),
    after: t.expose("after", { type: "JSON", nullable: true, description: "Null if it is gone." }),
  }),
});

const FileChangeType = builder.objectRef<FileChange>("PolicyFileChange").implement({
  description: "One Rego source that differs.",
  fields: (t) => ({
    path: t.exposeString("path", { description: "Its path." }),
    before: t.exposeString("before", { nullable: true, description: "Null if it is new." }),
    after: t.exposeString("after", { nullable: true, description: "Null if it is gone." }),
    patch: t.string({ description: "A unified diff.", resolve: patchOf }),
  }),
});

const DiffType = builder.objectRef<{ from: Revision; to: Revision }>("PolicyDiff").implement({
  description: "How one revision differs from another.",
  fields: (t) => ({
    from: t.expose("from", { type: PolicyRevisionType, description: "The one side." }),
    to: t.expose("to", { type: PolicyRevisionType, description: "The other." }),
    moduleChanged: t.boolean({
      description: "Whether the compiled rules differ.",
      resolve: ({ from, to }) => from.module !== to.module,
    }),
    settings: t.field({
      type: [SettingChangeType],
      description: "The settings that differ, built-in ones included.",
      resolve: async ({ from, to }, _, { load }) => settingChanges(await load.settings(from), await load.settings(to)),
    }),
    files: t.field({
      type: [FileChangeType],
      description: "The sources that differ. Each side's `provenance` says whether they tell the whole story.",
      resolve: async ({ from, to }, _, { load }) =>
        fileChanges(filesToCompile(await load.sources(from)), filesToCompile(await load.sources(to))),
    }),
  }),
});

const FileInput = builder.inputType("PolicyFileInput", {
  description: "One of a team's Rego sources.",
  fields: (t) => ({
    path: t.string({ required: true, description: "Under rules/, lib/ or replace/." }),
    text: t.string({ required: true, description: "Its content." }),
  }),
});

const RulesInput = builder.inputType("CompiledRulesInput", {
  description: "What `throughline policy build` writes to build/rules.json.",
  fields: (t) => ({
    module: t.string({ required: true, description: "The WebAssembly module, in base64." }),
    files: t.field({ type: [FileInput], required: true, description: "The team's sources." }),
    base: t.string({ required: true, description: "The digest of the built-in module. It must be this server's." }),
    compiler: t.string({ required: true, description: "The version of opa." }),
  }),
});

export const DraftInput = builder.inputType("PolicyDraftInput", {
  description: "Settings, with the built-in rules unless `rules` or `rulesFrom` gives others.",
  fields: (t) => ({
    settings: t.string({ required: true, description: "YAML or JSON, laid over this server's built-in settings." }),
    rules: t.field({ type: RulesInput, description: "Newly compiled rules." }),
    rulesFrom: t.string({ description: `Keeps a revision's Rego, so that no compiler is needed. ${REVISION_NAME}` }),
  }),
});

type Check = { warnings: string[]; problem: string | null; revision: string | null; changes: SettingChange[] };

const CheckType = builder.objectRef<Check>("PolicyCheck").implement({
  description: "What publishing a draft would find.",
  fields: (t) => ({
    problem: t.exposeString("problem", {
      nullable: true,
      description: "The first thing that is wrong. Null if nothing is.",
    }),
    line: t.int({
      nullable: true,
      description: "The problem's line in the settings, if it has one.",
      resolve: ({ problem }) => Number(/^settings\.yaml:(\d+):/.exec(problem ?? "")?.[1]) || null,
    }),
    warnings: t.exposeStringList("warnings", {
      description: "What is valid but looks like a slip, such as an action that nothing is known to send.",
    }),
    revision: t.exposeID("revision", { nullable: true, description: "The id that it would have." }),
    changes: t.expose("changes", {
      type: [SettingChangeType],
      description: "How its settings differ from the active ones.",
    }),
  }),
});

const PublicationType = builder.objectRef<{ revision: Revision; created: boolean }>("PolicyPublication").implement({
  description: "The result of publishing.",
  fields: (t) => ({
    revision: t.expose("revision", { type: PolicyRevisionType, description: "The stored revision." }),
    created: t.exposeBoolean("created", {
      description: "False if it was there already. Its first author and sources stand.",
    }),
  }),
});

const RevisionConnection = connectionOf(PolicyRevisionType);

builder.queryFields((t) => ({
  policyRevision: t.field({
    type: PolicyRevisionType,
    nullable: true,
    description: `Null when there is none. ${READERS}`,
    args: { id: t.arg.string({ required: true, description: REVISION_NAME }) },
    resolve: (_, { id }, { gate, credential }) => {
      requireReader(credential);
      return lookUpRevision(gate, id);
    },
  }),
  policyRevisions: t.field({
    type: RevisionConnection,
    description: `Every stored revision, newest first. ${READERS}`,
    args: pageArgs(t.arg),
    resolve: (_, page, { gate, credential }) => listRevisions(gate, credential, page),
  }),
  policyDiff: t.field({
    type: DiffType,
    description: `Compares two revisions. ${READERS}`,
    args: {
      from: t.arg.string({ required: true, description: REVISION_NAME }),
      to: t.arg.string({ required: true, description: REVISION_NAME }),
    },
    resolve: async (_, { from, to }, { gate, credential }) => {
      requireReader(credential);
      return { from: await requireRevision(gate, from), to: await requireRevision(gate, to) };
    },
  }),
  checkPolicy: t.field({
    type: CheckType,
    description: `Runs every check of \`publishPolicy\` and stores nothing. ${EDITORS}`,
    args: { draft: t.arg({ type: DraftInput, required: true, description: "What might be published." }) },
    resolve: async (_, { draft }, context) => {
      requireUnlimited(context.credential, "EDIT_POLICY");
      const active = await context.load.settings(await requireRevision(context.gate, "active"));
      try {
        const { bundle } = await checkDraft(context.gate, draft);
        const warnings = unknownActions(bundle.settings, "settings.yaml", draft.settings);
        return {
          problem: null,
          warnings,
          revision: revisionOf(bundle),
          changes: settingChanges(active, bundle.settings),
        };
      } catch (error) {
        if (!(error instanceof ThroughlineError && error.code === "BAD_USER_INPUT")) throw error;
        return { problem: error.message, warnings: [], revision: null, changes: [] };
      }
    },
  }),
}));

builder.mutationField("publishPolicy", (t) =>
  t.field({
    type: PublicationType,
    description: `Checks a draft and stores it as a revision. No answer changes until it is activated. ${EDITORS}`,
    args: {
      draft: t.arg({ type: DraftInput, required: true, description: "What to publish." }),
      comment: t.arg.string({ description: "What it is for." }),
    },
    resolve: (_, { draft, comment }, { gate, credential }) => publishPolicy(gate, credential, draft, comment),
  }),
);
