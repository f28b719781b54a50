import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { digestOf } from "../../model/digest.ts";
import { git } from "../workplace/git.ts";
import { realPath } from "../workplace/repository.ts";
import { type Push, unclearPush } from "./find-pushes.ts";
import { type Flags, followedTags, isTrue, type Ref, type Repository, refsOf, refspecsOf } from "./pushed-refs.ts";

export type ShellOptions = { env?: NodeJS.ProcessEnv | undefined; signal?: AbortSignal | undefined };

/** `otherTags` binds the tags that would follow too if the remote held commits that this repository has not heard of. */
export type Update = Ref & { remote: string; address: string; otherTags?: string };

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
const DECISIVE = [...Object.keys(OPTIONS), "all", "branches", "mirror", "tags", "follow-tags", "prune"];

/**
 * What a push would send, from the local repository alone: `git push --dry-run` would call the remote and run hooks.
 * `root` is the top of the worktree, if the push means the same from there.
 */
export async function resolvePush(
  push: Push,
  options: ShellOptions,
): Promise<{ updates: Update[]; root: string | undefined }> {
  const { flags, positionals } = readArguments(push.args);
  const repository = await openRepository(push, options);
  const [named, ...words] = positionals;
  const remotes = await repository.ask("remote");
  const remote = named ?? (typeof flags.repo === "string" ? flags.repo : defaultRemote(repository, remotes));
  const isNamed = remotes.includes(remote);
  const refspecs = await refspecsOf(repository, remote, words, flags);
  const [addresses, sent, [root]] = await Promise.all([
    addressesOf(repository, remote, isNamed),
    refsOf(repository, remote, refspecs, flags),
    repository.ask("rev-parse", "--show-toplevel"),
  ]);
  const follows = flags["follow-tags"] ?? isTrue(repository.setting("push.followtags").at(-1));
  const { tags, others } = follows ? await followedTags(repository, remote, sent) : { tags: [], others: [] };
  const refs = [...new Map([...sent, ...tags].map((each) => [`${each.ref} ${each.commit}`, each])).values()];
  const listed = refs.length > MAX_LISTED ? [{ ref: `${refs.length} refs`, commit: digestOf(refs) }] : refs;
  const rest = others.length > 0 && { otherTags: digestOf(others) };
  const own = addresses.flatMap((address) =>
    listed.map((ref, at) => ({ remote: withoutLogin(remote), address, ...ref, ...(at === 0 && rest) })),
  );

  const recursion = recursionOf(repository, flags);
  const inner: Update[] = [];
  if (root !== undefined && (recursion === "on-demand" || recursion === "only")) {
    // Git hands a submodule the remote and the refspecs, and none of the options.
    const args = isNamed ? [remote, ...refspecs] : [];
    const gitOptions = push.gitOptions.filter((word, at, all) => word === "-c" || all[at - 1] === "-c");
    for (const path of await unpushedSubmodules(repository, root, remote, sent)) {
      const { updates } = await resolvePush({ ...push, directory: join(root, path), gitOptions, args }, options);
      inner.push(...updates.map((update) => ({ ...update, remote: `${path}:${update.remote}` })));
    }
  }
  return {
    updates: recursion === "only" && inner.length > 0 ? inner : [...own, ...inner],
    root: isNamed ? root : undefined,
  };
}

/** Of an option and its `--no-` form, the later one counts. */
function readArguments(args: string[]): { flags: Flags; positionals: string[] } {
  const { tokens, positionals } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const flags: Flags = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const name = token.name.replace(/^no-/, "");
    if (token.rawName.startsWith("--") && !DECISIVE.includes(name) && DECISIVE.some((each) => each.startsWith(name))) {
      throw unclearPush(`--${token.name} is abbreviated`);
    }
    flags[name === "branches" ? "all" : name] = name === token.name && (token.value ?? true);
  }
  return { flags, positionals };
}

function recursionOf({ setting }: Repository, flags: Flags): string | boolean | undefined {
  const last = setting("push.recursesubmodules", "submodule.recurse").at(-1);
  return flags["recurse-submodules"] ?? (isTrue(last) ? "on-demand" : last);
}

/** Those in which the commits that are sent record a commit that none of the submodule's remotes is known to have. */
async function unpushedSubmodules({ ask }: Repository, root: string, remote: string, sent: Ref[]): Promise<string[]> {
  const tips = sent.flatMap(({ commit }) => commit ?? []);
  if (tips.length === 0 || !existsSync(join(root, ".gitmodules"))) return [];
  const plain = ["--format=", "--raw", "--root", "-m", "--no-abbrev", "--no-relative", "--no-show-signature"];
  const [changes, declared] = await Promise.all([
    ask("log", ...plain, "--no-color", "--ignore-submodules=none", ...tips, "--not", `--remotes=${remote}`, "--"),
    ask("config", "--file", join(root, ".gitmodules"), "--null", "--get-regexp", "^submodule\\..*\\.path$"),
  ]);
  const recorded = new Set(changes.flatMap((line) => /^:\d+ 160000 \w+ (\w+)/.exec(line)?.[1] ?? []));
  const found: string[] = [];
  for (const [path = ""] of declared.slice(1).map((line) => line.split("\0"))) {
    // Git refuses such a path, and one that led back here would never end.
    const isBelow = realPath(join(root, path)) === `${root}/${path}`;
    if (recorded.size === 0 || !isBelow || !existsSync(join(root, path, ".git"))) continue;
    const inside = ["--git-dir", join(root, path, ".git")];
    const unpushed = await ask(...inside, "rev-list", "-n1", "--ignore-missing", ...recorded, "--not", "--remotes");
    if (unpushed.length > 0 && (await ask(...inside, "for-each-ref", "--count=1", "refs/remotes")).length > 0)
      found.push(path);
  }
  return found;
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
    setting: (...names) => entries.filter(([key = ""]) => names.includes(key)).map(([, value]) => value ?? "true"),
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

/** A token in an address is a secret, and in CI a new one for each job. An ssh user stays: it picks the account. */
export function withoutLogin(address: string): string {
  return address.replace(/^([^/]*https?:\/\/)[^/]*@/i, "$1");
}
