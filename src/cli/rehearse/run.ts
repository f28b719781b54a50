import { existsSync, statSync } from "node:fs";
import { ThroughlineError } from "../../model/errors.ts";
import { compileProject } from "../../policy/authoring/build.ts";
import { readProject } from "../../policy/authoring/read.ts";
import { readTextFile } from "../../policy/data-file.ts";
import { NEW_STORE_PROFILE, withProfile } from "../../policy/profile.ts";
import { builtInModule } from "../../policy/runtime/built-in.ts";
import type { Bundle } from "../../policy/runtime/policy.ts";
import { parseSettings, resolveSettings } from "../../policy/settings.ts";
import { withProblems } from "../policy/project.ts";
import { type JsonOptions, printJson } from "../terminal/print.ts";
import { startProgress } from "../terminal/progress.ts";
import { findTranscripts, type Skipped, usualPlaces } from "./read.ts";
import { rehearse } from "./rehearse.ts";
import { noteSkipped, printReport } from "./report.ts";

export async function run(paths: string[], { policy, json }: JsonOptions & { policy?: string }): Promise<void> {
  const bundle = await bundleOf(policy);
  const skipped: Skipped = { lines: 0, calls: 0, files: [] };
  const places = paths.length > 0 ? paths : usualPlaces(process.env);
  const files = findTranscripts(paths.length > 0 ? paths : places.filter(existsSync), skipped);

  const kilobytes = (bytes: number): number => Math.ceil(bytes / 1024);
  const progress = startProgress("Judging, in KiB", kilobytes(files.reduce((sum, { bytes }) => sum + bytes, 0)));
  let done = 0;
  const rehearsal = await rehearse(files, bundle, skipped, (bytes) => {
    done += bytes;
    progress.update(kilobytes(done));
  }).finally(progress.finish);

  noteSkipped(skipped);
  if (rehearsal.calls === 0) {
    throw new ThroughlineError(
      "NOT_FOUND",
      `Found no tool call in ${places.join(", ")}. Name an agent host's transcripts.`,
    );
  }
  if (json) printJson(rehearsal);
  else printReport(rehearsal, policy ?? "the default policy");
}

async function bundleOf(path: string | undefined): Promise<Bundle> {
  if (path !== undefined && statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    return (await withProblems(compileProject(readProject(path), { test: false }))).bundle;
  }
  const settings = path === undefined ? resolveSettings() : parseSettings(readTextFile(path), path);
  return { module: builtInModule(), settings: withProfile(settings, NEW_STORE_PROFILE) };
}
