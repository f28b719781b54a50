import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { digestOfBytes } from "../../model/digest.ts";
import { compileProject } from "../../policy/authoring/build.ts";
import { fileChanges, patchOf, settingChanges } from "../../policy/authoring/compare.ts";
import { readProject } from "../../policy/authoring/read.ts";
import { revisionOf, shortRevision } from "../../policy/runtime/policy.ts";
import type { Files } from "../../policy/runtime/revisions.ts";
import { changeLines } from "../approvals/describe.ts";
import { connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { details, shorten, table } from "../terminal/layout.ts";
import { collect, type ListOptions, pagesOf } from "../terminal/pages.ts";
import { type JsonOptions, note, print, printJson, type Style, say, styled } from "../terminal/print.ts";
import { fetchRevision } from "./documents.ts";
import { namesRevision, withProblems } from "./project.ts";
import { counted, PROVENANCE } from "./words.ts";

type Side = { id: string; module: string; settings: unknown; files: Files; unverified: boolean };

const REVISIONS = graphql(`
  query ($first: Int, $after: String) {
    policyRevisions(first: $first, after: $after) {
      nodes { id shortId at author authorName comment builtIn active version outdated provenance }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

const STATUS = graphql(`
  query {
    policyStatus {
      activation { revision { id shortId } at activatedBy activatedByName proposedBy proposedByName pinned rollback }
      rollbackTo { id shortId }
      proposal { revision { id shortId } proposedBy proposedByName expiresAt }
      needsSecondPerson notices
    }
    policyTrials(following: true) { nodes { id revision { id shortId } examined } }
  }
`);

const PATCH_STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "dim" };

export async function list({ limit, json }: ListOptions): Promise<void> {
  const connection = connect();
  const { policyStatus: status, policyTrials: shadows } = await request(connection, STATUS, {});
  const revisions = await collect(pagesOf(connection, REVISIONS, {}), limit);
  if (json) return printJson({ ...status, shadows: shadows.nodes, revisions });
  const rows = revisions.map(({ shortId, active, at, authorName, builtIn, version, outdated, provenance, comment }) => [
    shortId,
    styled("green", active ? "active" : ""),
    fromNow(at),
    builtIn ? "(built in)" : authorName,
    outdated ? styled("yellow", `${version}, outdated`) : version,
    provenance === "UNVERIFIED" ? styled("yellow", "unverified") : "verified",
    shorten(comment ?? "", 60),
  ]);
  print([...table(["REVISION", "", "PUBLISHED", "BY", "BUILT ON", "SOURCES", "COMMENT"], rows), ""]);

  const { activation, rollbackTo, proposal, notices } = status;
  const people = [activation.proposedByName ?? [], activation.activatedByName].flat().join(" and ");
  const kept = activation.pinned ? "An upgrade leaves it active." : "It follows upgrades and policySettings.";
  say(`${activation.revision.shortId} was activated ${fromNow(activation.at)} by ${people}. ${kept}`);
  if (rollbackTo) say(`A rollback would return to ${rollbackTo.shortId}.`);
  const proposed = proposal && `${proposal.proposedByName} proposes ${proposal.revision.shortId}`;
  if (proposed) say(styled("yellow", `${proposed}, which waits for a second person.`));
  for (const { id, revision, examined } of shadows.nodes)
    say(`${revision.shortId} has shadowed ${counted(examined, "decision")}, as ${id}.`);
  for (const notice of notices) say(styled("yellow", notice));
}

export async function show(name: string, { settings, json }: JsonOptions & { settings?: boolean }): Promise<void> {
  const { settingsYaml, ...revision } = await fetchRevision(name);
  if (json) return printJson(settings ? revision.settings : revision);
  if (settings) return sayText(settingsYaml);
  const { id, at, authorName, comment, active, version, outdated, provenance, settingsFile, files } = revision;
  print(
    details([
      ["revision", `${id}${active ? " (active)" : ""}`],
      ["published", `${at} by ${authorName}`],
      ["comment", comment],
      ["built on", `Throughline ${version}${outdated ? ", whose built-in policy is not this server's" : ""}`],
      ["sources", provenance === "UNVERIFIED" ? styled("yellow", PROVENANCE[provenance]) : PROVENANCE[provenance]],
    ]),
  );
  for (const { path, text } of [
    { path: "settings.yaml", text: settingsFile },
    ...files.filter(({ builtIn }) => !builtIn),
  ]) {
    say();
    say(styled("bold", path));
    sayText(text || "(empty)", "  ");
  }
}

export async function diff(one: string, other: string | undefined, { json }: JsonOptions): Promise<void> {
  const [from, to] = [await sideOf(other === undefined ? "active" : one), await sideOf(other ?? one)];
  const settings = settingChanges(from.settings, to.settings);
  const files = fileChanges(from.files, to.files).map((change) => ({ path: change.path, patch: patchOf(change) }));
  const moduleChanged = from.module !== to.module;
  const unverified = moduleChanged ? [from, to].filter((side) => side.unverified).map(({ id }) => id) : [];
  if (json) return printJson({ from: from.id, to: to.id, moduleChanged, unverified, settings, files });
  if (from.id === to.id) return say(`Both are ${shortRevision(from.id)}.`);
  say(`From ${shortRevision(from.id)} to ${shortRevision(to.id)}`);
  for (const id of unverified) note(`${shortRevision(id)}: ${PROVENANCE.UNVERIFIED}`);
  if (moduleChanged && files.length === 0) say("The sources are the same, but the compiled modules differ.");
  const changes = settings.map(({ setting, ...rest }) => ({ field: setting, ...rest }));
  if (changes.length > 0) print(["", ...changeLines(changes, "")]);
  for (const line of files.flatMap(({ patch }) => ["", ...linesOf(patch)])) {
    const style = PATCH_STYLES[line.charAt(0)];
    say(style ? styled(style, line) : line);
  }
}

async function sideOf(name: string): Promise<Side> {
  if (namesRevision(name)) {
    const { id, module, settings, files, provenance } = await fetchRevision(name);
    const texts = Object.fromEntries(files.map(({ path, text }) => [path, text]));
    return { id, module, settings, files: texts, unverified: provenance === "UNVERIFIED" };
  }
  const { bundle, files } = await withProblems(compileProject(readProject(name), { test: false }));
  return {
    id: revisionOf(bundle),
    module: digestOfBytes(bundle.module),
    settings: bundle.settings,
    files,
    unverified: false,
  };
}

function sayText(text: string, indent: string = ""): void {
  for (const line of linesOf(text)) say(line && indent + line);
}

/** Rego is indented with tabs, which would otherwise be shown as escapes. */
function linesOf(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replace(/^[-+ ]?\t+/, (tabs) => tabs.replaceAll("\t", "    ")));
}
