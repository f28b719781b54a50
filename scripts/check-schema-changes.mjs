// Fails if the printed schema would break a client of the newest release (a tag such as v1.2.3).
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { buildSchema, findBreakingChanges } from "graphql";

const SCHEMA = "schema/schema.graphql";

const git = (...args) => execFileSync("git", args, { encoding: "utf8" });
const release = git("tag", "--merged", "HEAD", "--sort=-version:refname")
  .split("\n")
  .find((tag) => /^v?\d+\.\d+\.\d+$/.test(tag));

if (release) {
  const released = buildSchema(git("show", `${release}:${SCHEMA}`));
  const changes = findBreakingChanges(released, buildSchema(readFileSync(SCHEMA, "utf8")));
  for (const { description } of changes) console.error(description);
  console.log(`Breaking changes since ${release}: ${changes.length}`);
  process.exitCode = changes.length === 0 ? 0 : 1;
} else {
  console.log("There is no release to compare the schema with.");
}
