import { parseArgs } from "node:util";
import { digestOf } from "../../model/digest.ts";
import { git } from "../workplace/git.ts";
import { type Push, unclearPush } from "./find-pushes.ts";

export type ShellOptions = { env?: NodeJS.ProcessEnv | undefined; signal?: AbortSignal | undefined };

/** `commit` is null for a deletion, and for a name that means nothing yet. */
type Ref = { ref: string; commit: string | null };

export type Update = Ref & { remote: string; address: string };

type Repository = {
  /** The lines that git prints, or none if it fails. */
  ask(...args: string[]): Promise<string[]>;
  /** Every value of a setting, the one that wins last. */
  setting(name: string): string[];
  branch: string | undefined;
};

type Flags = Record<string, unknown>;

/** More refs than this are named by one digest, which binds them as well and keeps the request small. */
const MAX_LISTED = 100;

const OPTIONS = {
  repo: { type: "string" },
  "push-option": { type: "string", short: "o" },
  "receive-pack": { type: "string" },
  exec: { type: "string" },
  "recurse-submodules": { type: "string" },
  delete: { type: "boolean", short: "d" },
} as const;

/** The options that change which refs go where. Git also accepts them abbreviated. */
const DECISIVE = [...Object.keys(OPTIONS), "all", "branches", "mirror", "tags", "follow-tags"];

/**
 * What a push would send, from the local repository alone: `git push --dry-run` would call the remote and run hooks.
 * `root` is the top of the worktree, if the push means the same from there.
 */
export async function resolvePush(
  push: Push,
  options: ShellOptions,
): Promise<{ updates: Update[]; root: string | undefined }> {
  const { values: flags, positionals } = parseArgs({ args: push.args, options: OPTIONS, strict: false });
  const short = Object.keys(flags).find(isAbbreviation);
  if (short !== undefined) throw unclearPush(`--${short} is abbreviated`);

  const repository = await openRepository(push, options);
  const [named, ...refspecs] = positionals;
  const remotes = await repository.ask("remote");
  const remote = named ?? (typeof flags.repo === "string" ? flags.repo : defaultRemote(repository, remotes));
  const [addresses, refs, [root]] = await Promise.all([
    addressesOf(repository, remote, remotes.includes(remote)),
    refsOf(repository, remote, refspecs, flags),
    repository.ask("rev-parse", "--show-toplevel"),
  ]);
  const listed = refs.length > MAX_LISTED ? [{ ref: `${refs.length} refs`, commit: digestOf(refs) }] : refs;
  return {
    updates: addresses.flatMap((address) => listed.map((ref) => ({ remote: withoutLogin(remote), address, ...ref }))),
    root: remotes.includes(remote) ? root : undefined,
  };
}

function isAbbreviation(flag: string): boolean {
  return flag.length > 1 && !DECISIVE.includes(flag) && DECISIVE.some((name) => name.startsWith(flag));
}

async function openRepository({ directory, gitOptions }: Push, { env, signal }: ShellOptions): Promise<Repository> {
  // With no protocol allowed, a partial clone cannot fetch a missing object on the way.
  const offline = { ...(env ?? process.env), GIT_ALLOW_PROTOCOL: "none" };
  const output = async (args: string[]): Promise<string> => {
    const { ok, stdout } = await git(["-C", directory, ...gitOptions, ...args], { cwd: "/", env: offline, signal });
    return ok ? stdout : "";
  };
  const ask = async (...args: string[]): Promise<string[]> => (await output(args)).split("\n").filter(Boolean);
  const [found, [head], config] = await Promise.all([
    ask("rev-parse", "--git-dir"),
    ask("symbolic-ref", "--quiet", "HEAD"),
    output(["config", "--list", "--null"]),
  ]);
  if (found.length === 0) throw unclearPush(`git finds no repository from ${directory}`);
  const entries = config.split("\0").map((entry) => entry.split(/\n(.*)/s));
  return {
    ask,
    setting: (name) => entries.filter(([key]) => key === name).map(([, value]) => value ?? "true"),
    branch: head?.replace(/^refs\/heads\//, ""),
  };
}

function defaultRemote({ setting, branch }: Repository, remotes: string[]): string {
  const names = [`branch.${branch}.pushremote`, "remote.pushdefault", `branch.${branch}.remote`];
  const [configured] = names.flatMap((name) => setting(name).slice(-1));
  return configured ?? (remotes.length === 1 ? remotes[0] : undefined) ?? "origin";
}

/** After `pushurl`, `insteadOf` and `pushInsteadOf`. An address is made a remote for one call so that they apply. */
async function addressesOf({ ask }: Repository, remote: string, isNamed: boolean): Promise<string[]> {
  const name = isNamed ? remote : "throughline-address";
  const lines = await ask(...(isNamed ? [] : ["-c", `remote.${name}.url=${remote}`]), "remote", "--verbose");
  const addresses = lines
    .filter((line) => line.startsWith(`${name}\t`) && line.endsWith(" (push)"))
    .map((line) => withoutLogin(line.slice(name.length + 1, -" (push)".length)));
  if (addresses.length === 0) throw unclearPush(`the remote ${withoutLogin(remote)} has no address`);
  return addresses;
}

/** A token in an address is a secret, and in CI a new one for each job. */
function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/i, "$1");
}

async function refsOf(repository: Repository, remote: string, words: string[], flags: Flags): Promise<Ref[]> {
  const isOn = (name: string): boolean => /^(true|yes|on|1)$/i.test(repository.setting(name).at(-1) ?? "");
  const refspecs = words.flatMap((word, at) => {
    if (word === "tag" && at + 1 < words.length) return [];
    return words[at - 1] === "tag" ? `refs/tags/${word}` : word;
  });
  if (flags.delete) return refspecs.map((ref) => ({ ref, commit: null }));
  if (flags.mirror || isOn(`remote.${remote}.mirror`)) refspecs.push("refs/*");
  if (flags.all || flags.branches) refspecs.push("refs/heads/*");
  if (flags.tags) refspecs.push("refs/tags/*");
  if (refspecs.length === 0) refspecs.push(...repository.setting(`remote.${remote}.push`));
  if (refspecs.length === 0) {
    refspecs.push(repository.setting("push.default").at(-1) === "matching" ? ":" : (repository.branch ?? "HEAD"));
  }

  const refs: Ref[] = [];
  for (const refspec of refspecs) refs.push(...(await expand(repository, remote, refspec)));
  const merged = refs.flatMap(({ commit }) => (commit === null ? [] : `--merged=${commit}`));
  if ((flags["follow-tags"] || isOn("push.followtags")) && merged.length > 0) {
    refs.push(...(await listRefs(repository, ...merged, "refs/tags")));
  }
  return [...new Map(refs.map((each) => [`${each.ref} ${each.commit}`, each])).values()];
}

async function expand(repository: Repository, remote: string, refspec: string): Promise<Ref[]> {
  if (refspec.startsWith("^")) return [];
  const spec = refspec.replace(/^\+/, "").replace(/^:$/, "refs/heads/*");
  const [source = "", destination] = spec.split(/:(?=[^:]*$)/);
  if (source === "") return [{ ref: destination ?? "", commit: null }];
  if (source.includes("*")) {
    return (await listRefs(repository)).flatMap(({ ref, commit }) => {
      const mapped = mapRef(ref, source, destination ?? source);
      return mapped === undefined ? [] : { ref: mapped, commit };
    });
  }
  const [[commit = null], [name = source]] = await Promise.all([
    repository.ask("rev-parse", "--verify", "--quiet", "--end-of-options", source),
    repository.ask("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", source),
  ]);
  return [{ ref: destination ?? impliedDestination(repository, remote, name, source), commit }];
}

/** Where a ref goes when the command does not say: settings can send it to a branch of another name. */
function impliedDestination({ setting }: Repository, remote: string, ref: string, source: string): string {
  if (source === "HEAD") return ref;
  for (const refspec of setting(`remote.${remote}.push`)) {
    const [from = "", to = from] = refspec.replace(/^\+/, "").split(":");
    const mapped = mapRef(ref, from, to);
    if (mapped !== undefined) return mapped;
  }
  const followsUpstream = /^(upstream|tracking)$/.test(setting("push.default").at(-1) ?? "");
  return (followsUpstream ? setting(`branch.${ref.replace(/^refs\/heads\//, "")}.merge`).at(-1) : undefined) ?? ref;
}

function mapRef(ref: string, from: string, to: string): string | undefined {
  const [prefix = "", suffix] = from.split("*");
  if (suffix === undefined) return ref === from ? to : undefined;
  if (!ref.startsWith(prefix) || !ref.endsWith(suffix)) return undefined;
  return to.replace("*", () => ref.slice(prefix.length, ref.length - suffix.length));
}

async function listRefs({ ask }: Repository, ...filters: string[]): Promise<Ref[]> {
  const lines = await ask("for-each-ref", "--format=%(refname) %(objectname)", ...filters);
  return lines.map((line) => line.split(" ")).map(([ref = "", commit = null]) => ({ ref, commit }));
}
