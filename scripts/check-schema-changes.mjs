// Fails if the printed schema would break a client of any release. Each release's schema is in its fixture.
import { readdirSync, readFileSync } from "node:fs";
import { buildSchema, DangerousChangeType, findBreakingChanges, findDangerousChanges } from "graphql";

const read = (path) => buildSchema(readFileSync(path, "utf8"));

const schema = read("schema/schema.graphql");
const versions = readdirSync("test/fixtures").filter((name) => /^\d/.test(name));
if (versions.length === 0) throw new Error("test/fixtures has no release to compare the schema with.");

for (const version of versions) {
  const released = read(`test/fixtures/${version}/schema.graphql`);
  const changes = [
    ...findBreakingChanges(released, schema),
    // The same query would mean something else.
    ...findDangerousChanges(released, schema).filter(
      ({ type }) => type === DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE,
    ),
  ];
  for (const { description } of changes) console.error(description);
  console.log(`Breaking changes since ${version}: ${changes.length}`);
  if (changes.length > 0) process.exitCode = 1;
}
