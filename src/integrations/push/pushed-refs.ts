// Which refs a push sends where, by the rules of git's own builtin/push.c and remote.c.

/** `commit` is null for a deletion, and for a name that means nothing yet. */
export type Ref = { ref: string; commit: string | null };

export type Repository = {
  /** The lines that git prints, or none if it fails. */
  ask(...args: string[]): Promise<string[]>;
  /** Every value of these settings, the one that wins last. */
  setting(...names: string[]): string[];
  branch: string | undefined;
};

export type Flags = Record<string, string | boolean>;

export function isTrue(value: string | undefined): boolean {
  return /^(true|yes|on|[-+]?0*[1-9]\d*[kmg]?)$/i.test(value ?? "");
}

/** The command's refspecs as the settings complete them, or else the settings' own. None stands for every ref. */
export async function refspecsOf(
  repository: Repository,
  remote: string,
  words: string[],
  flags: Flags,
): Promise<string[]> {
  const refspecs = flags.tags ? ["refs/tags/*"] : [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (word === "tag" && at + 1 < words.length) refspecs.push(`${flags.delete ? ":" : ""}refs/tags/${words[++at]}`);
    else refspecs.push(flags.delete ? `:${word}` : await completed(repository, remote, word));
  }
  if (refspecs.length > 0 || flags.all) return refspecs;
  const { setting, branch } = repository;
  const configured = setting(`remote.${remote}.push`);
  if (configured.length > 0 || mirrors(repository, remote, flags)) return configured;
  if (setting("push.default").at(-1) === "matching") return [":"];
  const ref = `refs/heads/${branch}`;
  return [branch === undefined ? "HEAD" : `${ref}:${upstreamOf(repository, ref) ?? ref}`];
}

export async function refsOf(repository: Repository, remote: string, refspecs: string[], flags: Flags): Promise<Ref[]> {
  const isMirror = mirrors(repository, remote, flags);
  const every = isMirror ? "refs/*" : "refs/heads/*";
  const refs: Ref[] = [];
  for (const refspec of refspecs.length > 0 ? refspecs : [every]) {
    const spec = refspec.replace(/^\+/, "").replace(/^:$/, every);
    if (spec.startsWith("^")) continue;
    const [source = "", destination] = spec.split(/:(?=[^:]*$)/);
    if (source === "") refs.push({ ref: destination ?? "", commit: null });
    else if (!source.includes("*")) refs.push(await resolveRef(repository, source, destination));
    else {
      const matched = mapRefs(await listRefs(repository), source, destination ?? source);
      refs.push(...matched);
      if (isMirror || flags.prune) refs.push(...(await pruned(repository, remote, destination ?? source, matched)));
    }
  }
  return refs;
}

/** Annotated tags follow any commit that the remote will have, whether or not this push brings it. */
export async function followedTags(
  repository: Repository,
  remote: string,
  sent: Ref[],
): Promise<{ tags: Ref[]; others: Ref[] }> {
  const known = await listRefs(repository, `refs/remotes/${remote}`);
  const merged = [
    ...new Set([...sent, ...known].flatMap(({ commit }) => (commit === null ? [] : `--merged=${commit}`))),
  ];
  const annotated = "--format=%(if)%(*objectname)%(then)%(refname) %(objectname)%(end)";
  const [all, tags] = await Promise.all([
    listRefs(repository, annotated, "refs/tags"),
    merged.length === 0 ? [] : listRefs(repository, annotated, ...merged, "refs/tags"),
  ]);
  const followed = new Set(tags.map(({ ref }) => ref));
  return { tags, others: all.filter(({ ref }) => !followed.has(ref)) };
}

function mirrors({ setting }: Repository, remote: string, flags: Flags): boolean {
  return flags.mirror === true || isTrue(setting(`remote.${remote}.mirror`).at(-1));
}

/** Settings can send a ref to one of another name, but only where the command gives its plain name. */
async function completed(repository: Repository, remote: string, word: string): Promise<string> {
  if (/[:*]|^[+^]/.test(word)) return word;
  const names = ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"].map((prefix) => prefix + word);
  const found = (await listRefs(repository, "--", ...names)).filter(({ ref }) => names.includes(ref));
  const { ref } = found.find((each) => /^refs\/(heads|tags)\//.test(each.ref)) ?? found[0] ?? {};
  if (ref === undefined) return word;
  for (const refspec of repository.setting(`remote.${remote}.push`)) {
    const [from = "", to] = refspec.replace(/^\+/, "").split(":");
    const mapped = to ? mapRef(ref, from, to) : undefined;
    if (mapped !== undefined) return `${ref}:${mapped}`;
  }
  const upstream = upstreamOf(repository, ref);
  return upstream === undefined ? word : `${ref}:${upstream}`;
}

function upstreamOf({ setting }: Repository, ref: string): string | undefined {
  if (!/^(upstream|tracking)$/.test(setting("push.default").at(-1) ?? "")) return undefined;
  const merged = setting(`branch.${ref.replace(/^refs\/heads\//, "")}.merge`);
  return ref.startsWith("refs/heads/") && merged.length === 1 ? merged[0] : undefined;
}

async function resolveRef({ ask }: Repository, source: string, destination: string | undefined): Promise<Ref> {
  const [[commit = null], [name = source]] = await Promise.all([
    ask("rev-parse", "--verify", "--quiet", "--end-of-options", source),
    ask("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", source),
  ]);
  return { ref: destination ?? name, commit };
}

/** The remote's branches, as last fetched, that a pattern covers and no local ref stands for. */
async function pruned(repository: Repository, remote: string, pattern: string, kept: Ref[]): Promise<Ref[]> {
  const tracking = `refs/remotes/${remote}`;
  const theirs = mapRefs(await listRefs(repository, tracking), `${tracking}/*`, "refs/heads/*");
  const names = new Set(["refs/heads/HEAD", ...kept.map(({ ref }) => ref)]);
  return mapRefs(theirs, pattern, pattern).flatMap(({ ref }) => (names.has(ref) ? [] : { ref, commit: null }));
}

function mapRefs(refs: Ref[], from: string, to: string): Ref[] {
  return refs.flatMap(({ ref, commit }) => {
    const mapped = mapRef(ref, from, to);
    return mapped === undefined ? [] : { ref: mapped, commit };
  });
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
