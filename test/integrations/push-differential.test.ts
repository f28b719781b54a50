// The snapshot against what real git then does to a bare remote. PUSH_RUNS sets the number of random cases.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellOperation } from "../../src/integrations/snapshot/shell-operation.ts";
import { commit, GIT_ENV, git, makeRepository, temporaryDirectory } from "../support/git.ts";

const RUNS = Number(process.env.PUSH_RUNS ?? 15);
const REMOTES = ["shop-remote.git", "lib-remote.git"];

const FLAGS = `--follow-tags --no-follow-tags --tags --no-tags --all --mirror --prune --force --delete --no-delete -u
  --recurse-submodules=on-demand --recurse-submodules=only --no-recurse-submodules`.split(/\s+/);
const TARGETS = [
  "",
  "origin",
  "origin @",
  "origin HEAD",
  "origin main",
  "origin +main",
  "origin heads/main",
  "origin topic",
  "origin @:refs/heads/new",
  "origin main:other",
  "origin tag near",
  "origin :gone",
  "origin :",
  "origin refs/heads/*:refs/heads/*",
];
const SETTINGS = `push.default=upstream push.default=current push.default=matching push.followTags=true
  push.recurseSubmodules=on-demand submodule.recurse=true remote.origin.mirror=true remote.origin.push=HEAD
  remote.origin.push=refs/heads/*:refs/heads/review/* remote.origin.push=refs/heads/main`.split(/\s+/);

/** Ahead of its remote in `main`, `topic` and a submodule, with tags on and off what the remote has. */
function makeWorld() {
  const world = temporaryDirectory();
  const { repository: shop } = makeRepository(world);
  const { repository: lib } = makeRepository(world, "lib");
  git(lib, "push", "origin", "main");
  git(shop, "remote", "set-url", "origin", "../shop-remote.git");
  git(shop, "-c", "protocol.file.allow=always", "submodule", "add", join(world, "lib-remote.git"), "lib");
  git(join(shop, "lib"), "remote", "set-url", "origin", "../../lib-remote.git");
  commit(shop);
  for (const [branch, tag] of [
    ["gone", "theirs"],
    ["topic", "far"],
  ]) {
    git(shop, "switch", "-c", branch, "main");
    commit(shop);
    git(shop, "tag", "-a", tag, "-m", tag);
  }
  git(shop, "switch", "main");
  git(shop, "push", "origin", "main", "main:trunk", "gone");
  git(shop, "branch", "-D", "gone");
  git(shop, "branch", "--set-upstream-to=origin/trunk");
  commit(join(shop, "lib"));
  git(shop, "commit", "-am", "Move lib");
  git(shop, "tag", "-a", "near", "-m", "near");
  git(shop, "tag", "light");
  return world;
}

function refsIn(world: string) {
  const lines = REMOTES.flatMap((name) =>
    git(join(world, name), "for-each-ref", `--format=${name} %(refname)=%(objectname)`).split("\n"),
  );
  return new Map(lines.map((line) => line.replace(/refs\/(heads|tags)\//, "").split("=") as [string, string]));
}

async function compare(template: string, before: Map<string, string>, line: string, settings: string[]) {
  const world = temporaryDirectory();
  cpSync(template, world, { recursive: true });
  const cwd = join(world, "shop");
  const args = [...settings.flatMap((setting) => ["-c", setting]), "push", ...line.split(" ").filter(Boolean)];
  const operation = await shellOperation(`git ${args.map((word) => `'${word}'`).join(" ")}`, cwd, { env: GIT_ENV });
  const predicted = operation.snapshot.pushes.map(({ address, ref, commit }) => [
    `${address.split("/").at(-1)} ${ref.replace(/^refs\/(heads|tags)\//, "")}`,
    commit ?? undefined,
  ]);
  const { status } = spawnSync("git", args, { cwd, env: GIT_ENV });
  const after = refsIn(world);
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter((ref) => before.get(ref) !== after.get(ref));

  for (const ref of changed) expect(predicted, "nothing goes unnamed").toContainEqual([ref, after.get(ref)]);
  // Which branches match is for the remote to say, and `only` names the repository's own refs if no submodule's go.
  if (status === 0 && !args.some((word) => /^:$|=matching$|=only$/.test(word))) {
    for (const [ref, commit] of predicted)
      expect([ref, after.get(ref)], "all that is named goes").toEqual([ref, commit]);
  }
  return changed;
}

test("the snapshot is what git pushes, over flags and settings", { timeout: 60_000 + RUNS * 1_000 }, async () => {
  const world = makeWorld();
  const before = refsIn(world);
  const changed = async (line: string, ...settings: string[]) => (await compare(world, before, line, settings)).sort();
  const shop = (...refs: string[]) => refs.map((ref) => `shop-remote.git ${ref}`);

  expect(await changed("--follow-tags origin main")).toEqual(shop("main", "near", "theirs"));
  expect(await changed("origin @", "push.default=upstream")).toEqual(shop("main"));
  expect(await changed("origin +main", "push.default=upstream")).toEqual(shop("main"));
  expect(await changed("origin main", "push.default=upstream")).toEqual(shop("trunk"));
  expect(await changed("--delete --no-delete origin main")).toEqual(shop("main"));
  expect(await changed("--all --prune origin")).toEqual(shop("gone", "main", "topic", "trunk"));
  expect(await changed("--recurse-submodules=on-demand origin main")).toEqual(["lib-remote.git main", ...shop("main")]);

  const some = (items: string[]) => fc.shuffledSubarray(items, { maxLength: 2 });
  const property = fc.asyncProperty(
    some(FLAGS),
    fc.constantFrom(...TARGETS),
    some(SETTINGS),
    async (flags, target, settings) => {
      await compare(world, before, [...flags, target].join(" "), settings);
    },
  );
  await fc.assert(property, { seed: 20_260_412, numRuns: RUNS });
});
