import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findWorkplace } from "../../src/integrations/workplace/workplace.ts";
import { commit, git, makeRepository, temporaryDirectory } from "../support/git.ts";

const at = (directory: string, env = {}) =>
  findWorkplace({ directory, agent: "codex", env: { HOME: "/home/nobody", ...env } });

test("a repository gives one workplace from its root, a subdirectory and a symbolic link", async () => {
  const parent = temporaryDirectory();
  const { repository } = makeRepository(parent);
  symlinkSync(join(repository, "src"), join(parent, "link"));
  for (const directory of [repository, join(repository, "src"), join(parent, "link")]) {
    expect(await at(directory)).toEqual({
      project: "shop",
      agent: "codex",
      role: "developer",
      task: "main",
      thread: repository,
      workspace: repository,
    });
  }
});

test("a linked worktree is another thread and task of the same project", async () => {
  const parent = temporaryDirectory();
  const { repository, remote } = makeRepository(parent);
  const worktree = join(parent, "elsewhere");
  git(repository, "worktree", "add", "-b", "fix/cart", worktree);
  expect(await at(worktree)).toMatchObject({
    project: "shop",
    task: "fix/cart",
    thread: worktree,
    workspace: worktree,
  });

  git(repository, "push", "origin", "main");
  git(remote, "worktree", "add", join(parent, "of-bare"), "main");
  expect(await at(join(parent, "of-bare"))).toMatchObject({ project: "shop-remote", task: "main" });
});

test("a detached HEAD keeps one task across commits, and a stopped rebase keeps its branch", async () => {
  const { repository, head } = makeRepository(temporaryDirectory());
  commit(repository);
  expect(() => git(repository, "rebase", "--exec", "false", head)).toThrow();
  expect((await at(repository)).task).toBe("main");
  git(repository, "rebase", "--abort");

  git(repository, "checkout", "--detach");
  commit(repository);
  expect((await at(repository)).task).toBe("detached HEAD");
});

test("a plain directory is its own project, also with a .git that is no repository", async () => {
  const directory = join(temporaryDirectory(), "notes");
  mkdirSync(directory);
  writeFileSync(join(directory, ".git"), "gitdir: gone\n");
  expect(await at(directory)).toMatchObject({ project: "notes", task: "no repository", workspace: directory });
});

test("the root, the home directory and its parents are no workspace, even when home is a repository", async () => {
  const parent = temporaryDirectory();
  const { repository: HOME } = makeRepository(parent, "me");
  for (const directory of ["/", parent, HOME]) expect((await at(directory, { HOME })).workspace).toBeUndefined();
  expect((await at("/")).project).toBe("/");
  expect(await at(join(HOME, "src"), { HOME })).toMatchObject({ project: "src", workspace: join(HOME, "src") });
});

test("the environment overrides each part of the owner, and an empty value overrides nothing", async () => {
  const { repository } = makeRepository(temporaryDirectory());
  const owner = { project: "p", agent: "a", role: "r", task: "t", thread: "h" };
  const env = Object.fromEntries(
    Object.entries(owner).map(([key, value]) => [`THROUGHLINE_${key.toUpperCase()}`, value]),
  );
  expect(await at(repository, env)).toEqual({ ...owner, workspace: repository });
  expect((await at(repository, { THROUGHLINE_TASK: "" })).task).toBe("main");
});

test("very long paths give distinct threads within the identifier limit", async () => {
  const parent = temporaryDirectory();
  const tail = Array(3).fill("x".repeat(200));
  const [one, two] = await Promise.all(["a", "b"].map((name) => at(join(parent, name, ...tail))));
  expect(one.thread.length).toBeLessThanOrEqual(512);
  expect(one.thread).not.toBe(two.thread);
});
