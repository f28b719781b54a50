import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { stringify } from "yaml";
import { digestOf, digestOfBytes } from "../../model/digest.ts";
import { SetupError } from "../../model/errors.ts";
import { packagePath } from "../../model/package-root.ts";
import type { PublishedRevision } from "../../model/policy.ts";
import { type Profile, withProfile } from "../profile.ts";
import { overlayOf, resolveSettings, type Settings } from "../settings.ts";
import { type Bundle, revisionOf } from "./policy.ts";
import type { Files, Sources } from "./revisions.ts";

/** The revision that this package and a server's `policySettings` make. */
export type BuiltInPolicy = Pick<PublishedRevision, "base" | "version"> & {
  revision: string;
  bundle: Bundle;
  sources: Sources;
  /** Whether `policySettings` changes anything. */
  configured: boolean;
};

/** The digest of the module, and of each source that it was compiled from. */
export type Manifest = Record<string, string>;

export const BUILT_IN_DIRECTORY: string = packagePath("policies");
export const MODULE_FILE = "policy.wasm";
export const MANIFEST_FILE = "build.json";

/** The Rego files under a directory, tests aside, as sorted relative paths. */
export function regoSources(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".rego") && !path.endsWith("_test.rego"))
    .map((path) => path.replaceAll(sep, "/"))
    .sort();
}

export function manifestOf(directory: string): Manifest {
  const files = [MODULE_FILE, ...regoSources(directory)];
  return Object.fromEntries(files.map((file) => [file, digestOfBytes(readFileSync(join(directory, file)))]));
}

/** The module that ships with the package. A source that was edited since it was compiled is an error. */
export function builtInModule(directory: string = BUILT_IN_DIRECTORY): Buffer {
  const built = JSON.parse(readFileSync(join(directory, MANIFEST_FILE), "utf8")) as Manifest;
  const found = manifestOf(directory);
  const changed = Object.keys({ ...built, ...found }).find((file) => built[file] !== found[file]);
  if (changed !== undefined) {
    const remedy = "Run `npm run policy:build`, or undo the change.";
    throw new SetupError(`${join(directory, changed)} has changed since the policy was compiled. ${remedy}`);
  }
  return readFileSync(join(directory, MODULE_FILE));
}

export function builtInSources(): Files {
  const read = (path: string): string => readFileSync(join(BUILT_IN_DIRECTORY, path), "utf8");
  return Object.fromEntries(regoSources(BUILT_IN_DIRECTORY).map((path) => [path, read(path)]));
}

/** `profile` is for settings that name none. */
export function builtInPolicy(given: Settings, profile?: Profile): BuiltInPolicy {
  const settings = withProfile(given, profile);
  const bundle = { module: builtInModule(), settings };
  const defaults = resolveSettings();
  const overlay = digestOf(settings) === digestOf(defaults) ? "" : stringify(overlayOf(settings, defaults));
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  return {
    revision: revisionOf(bundle),
    bundle,
    sources: { builtIn: builtInSources(), team: {}, settings: overlay },
    base: { module: digestOfBytes(bundle.module), settings: digestOf(defaults) },
    version,
    configured: digestOf(given) !== digestOf(defaults),
  };
}
