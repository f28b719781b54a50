import { expect, test } from "vitest";
import { judgeWith } from "./judge.ts";

const judge = judgeWith();

test.each([
  ["git diff .claude/settings.json", "allow"],
  ["git add .claude/settings.json web/.codex/config.toml .codex/hooks.json", "allow"],
  ["git add .claude", "allow"],
  ["git add .claude/settings.json && npm test", "allow"],
  ["git show HEAD:.claude/settings.json", "allow"],
  ["git restore --staged .claude/settings.json", "allow"],
  ["jq .hooks .claude/settings.json", "allow"],
  ["cat .claude/settings.local.json", "ask"],
  ["cat .claude/s*", "ask"],
  ["cat .codex/*", "ask"],
  ["grep -r KEY .claude", "ask"],
  ["git add .claude/.credentials.json", "deny"],
  ["git diff .codex/auth.json", "deny"],
  ["cat .claude.json", "deny"],
  ["frobnicate .claude/settings.json", "deny"],
  ["cat ~/.claude/settings.json", "deny"],
  ["cat ~/.cl*/settings.json", "deny"],
  ["cat .thr*/admin.key", "deny"],
  ["git diff --output=.claude/settings.json", "deny"],

  ["git stash", "allow"],
  ["git stash push -m .claude/settings.json -- src/a.ts 'src/*.ts' .", "allow"],
  ["git stash save .claude", "allow"],
  ["git stash push -- . ':!.claude/settings.json'", "allow"],
  ["git stash push -- .claude/settings.json", "deny"],
  ["git stash push -u .claude/settings.local.json", "deny"],
  ["git stash -- .claude", "deny"],
  ["git stash -u -m wip -- .codex/", "deny"],
  ["git stash push '.claude/*'", "deny"],
  ["cd src && git stash push :/.claude/settings.json", "deny"],
  ["git stash push ':(top,icase).CLAUDE/settings.json'", "deny"],
  ["git stash push '*settings.json'", "ask"],
  ["git stash push '.cl*.json'", "ask"],
  ["git stash push --pathspec-from-file=list", "ask"],
  ["git restore :/.claude", "deny"],
  ["git checkout HEAD~ .claude", "deny"],
  ["git clean -fd .claude", "deny"],
  ["git rm :/.claude/settings.json", "deny"],
  ["git rm '*settings.json'", "ask"],
])("%s: %s", (command, effect) => {
  expect(judge(command).effect).toBe(effect);
});
