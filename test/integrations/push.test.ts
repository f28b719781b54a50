import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { shellOperation } from "../../src/integrations/snapshot/shell-operation.ts";
import { commit, GIT_ENV, git, makeRepository, temporaryDirectory } from "../support/git.ts";

function setUp() {
  const home = temporaryDirectory();
  const made = makeRepository(home);
  const operation = (command: string, cwd = made.repository) =>
    shellOperation(command, cwd, { env: { ...GIT_ENV, HOME: home } });
  const pushes = async (command: string, cwd?: string) => (await operation(command, cwd)).snapshot?.pushes;
  return { home, ...made, operation, pushes };
}

describe("the snapshot names what git then really pushes", () => {
  test.each([
    ["push origin main", []],
    ["push -u origin HEAD", []],
    ["push -o ci.skip --force-with-lease origin +topic:refs/heads/other", []],
    ["push origin main~1:refs/heads/old", []],
    ["push --all", []],
    ["push origin --tags", []],
    ["push --mirror", []],
    ["push origin tag v1", []],
    ["push --follow-tags origin main", []],
    ["push origin refs/heads/*:refs/heads/mine/*", []],
    ["push", ["push.default=current"]],
    ["push", ["push.default=upstream", "branch.main.remote=origin", "branch.main.merge=refs/heads/trunk"]],
    ["push origin main", ["push.default=upstream", "branch.main.remote=origin", "branch.main.merge=refs/heads/trunk"]],
    ["push origin", ["remote.origin.push=refs/heads/topic:refs/heads/live"]],
    ["push origin topic", ["remote.origin.push=refs/heads/*:refs/heads/review/*"]],
  ])("git %s with %j", async (line, settings) => {
    const { repository, remote, pushes } = setUp();
    git(remote, "config", "receive.advertisePushOptions", "true");
    git(repository, "branch", "topic");
    git(repository, "tag", "-a", "v1", "-m", "One");
    commit(repository);
    for (const setting of settings) git(repository, "config", ...setting.split("="));

    const args = line.split(" ");
    const predicted = await pushes(`git ${args.map((word) => `'${word}'`).join(" ")}`);
    git(repository, ...args);

    const arrived = git(remote, "for-each-ref", "--format=%(refname) %(objectname)").split("\n");
    expect(predicted.map(({ ref, commit }) => `${ref} ${commit}`).sort()).toEqual(arrived);
    expect(new Set(predicted.map(({ address }) => address))).toEqual(new Set([remote]));
  });
});

test("finds the push behind a cd, a wrapper or a nested shell", async () => {
  const { home, remote, head, pushes } = setUp();
  for (const command of [
    "cd shop && git push origin main 2>&1 | tail -3",
    "cd shop || exit 1; npm test && git push origin main",
    "(cd /; ls); cd ~/shop/src; git status; git fetch origin; git pu'sh' origin main",
    "git -C shop --no-pager push origin main",
    "env GIT_TERMINAL_PROMPT=0 timeout 60 /usr/bin/git -C shop push origin main",
    `bash -lc 'cd shop && echo "$(git push origin main)"'`,
    "ionice -c 3 cross-env A=1 git -C shop push origin main",
    "G=git; env -C shop $G push origin main",
    "cd shop && nice --unlisted 5 git push origin main",
    "cd shop && unknown-tool --run 'git push origin main'",
    "git --git-dir shop/.git push origin main",
    "f() { git push origin main; }; cd shop; f",
    "sh <<EOF\ncd shop\ngit push origin main\nEOF",
  ]) {
    const expected = [{ remote: "origin", address: remote, ref: "refs/heads/main", commit: head }];
    expect(await pushes(command, home), command).toEqual(expected);
  }
});

test("text that only mentions a push has no snapshot", async () => {
  const { repository, operation } = setUp();
  for (const command of ["ls", "git commit -m 'git push later'", "git stash push", "echo git push"]) {
    const params = { command, cwd: repository };
    expect(await operation(command)).toEqual({ action: "shell.exec", targets: [], params, snapshot: null });
  }
});

test("the address is the one after rewriting, without its login", async () => {
  const { repository, pushes } = setUp();
  const addresses = async (command: string) => (await pushes(command)).map(({ address }) => address);
  git(repository, "config", "url.https://me:secret@git.example/.pushInsteadOf", "hub:");
  expect(await addresses("git push hub:shop main")).toEqual(["https://git.example/shop"]);
  expect(await addresses("git -c remote.origin.pushurl=/elsewhere push origin main")).toEqual(["/elsewhere"]);
  git(repository, "remote", "add", "fork", "/one");
  git(repository, "remote", "set-url", "--add", "fork", "/two");
  git(repository, "config", "remote.pushDefault", "fork");
  expect(await addresses("git push")).toEqual(["/one", "/two"]);
});

test("a deletion has no commit", async () => {
  const { pushes } = setUp();
  expect(await pushes("git push origin :old")).toMatchObject([{ ref: "old", commit: null }]);
  expect(await pushes("git push -d origin old")).toMatchObject([{ ref: "old", commit: null }]);
});

test("a plain push is the same operation from any folder, and nothing else is", async () => {
  const { repository, operation } = setUp();
  const src = join(repository, "src");
  expect(await operation("git push origin main 2>&1", src)).toEqual(await operation("git push origin main 2>&1"));
  for (const command of ["git push origin main > log", "git push ../x main", "rm a; git push", "git -C .. push"]) {
    expect((await operation(command, src)).params.cwd, command).toBe(src);
  }
});

test.each([
  "git commit -am x && git push",
  "git add . ; git commit -m x; git push origin main",
  "git checkout other && git push",
  "git remote set-url origin /x && git push",
  "git tag v2 && git push --tags",
  "npm version patch && git push",
  "sh -c 'git pull --rebase' && git push",
])("%s is told to push separately", async (command) => {
  await expect(setUp().operation(command)).rejects.toThrow(/push separately/);
});

test.each([
  'git push origin "$BRANCH"',
  'sh -c "git push origin $BRANCH"',
  "cd $DIR && git push",
  "test -d src && cd src; git push",
  "for i in 1 2; do git push; cd ..; done",
  "cd missing; git push",
  "echo main | xargs git push origin",
  "GIT_DIR=/other git push",
  "export GIT_DIR=/other; git push",
  "git push --mirr",
  "trap 'git push' EXIT; cd src",
  `sh -c "git push origin '$BRANCH'"`,
])("%s cannot be pinned down", async (command) => {
  await expect(setUp().operation(command)).rejects.toThrow(/cannot be told here/);
});

test("taking the snapshot runs nothing that the command names", async () => {
  const { home, pushes } = setUp();
  const mark = join(home, "ran");
  await pushes(`git -c core.fsmonitor='touch ${mark}' push --receive-pack='touch ${mark}' origin main`);
  expect(existsSync(mark)).toBe(false);
});

test("a repository that is bound whole keeps its state under a new token, and not under another ssh user", async () => {
  const { repository, operation } = setUp();
  const stateWith = async (address: string) => {
    git(repository, "config", "remote.origin.url", address);
    git(repository, "config", `url.${address}.insteadOf`, "hub:");
    const { snapshot } = await operation("$GIT push");
    git(repository, "config", "--remove-section", `url.${address}`);
    return snapshot.repositories;
  };
  expect(await stateWith("https://me:one@git.example/")).toEqual(await stateWith("https://me:two@git.example/"));
  expect(await stateWith("ssh://ann@git.example/")).not.toEqual(await stateWith("ssh://root@git.example/"));
});
