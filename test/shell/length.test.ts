// On these inputs, work in the square of the length takes minutes. `npm run bench:reading` has every family.
import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { partFacts } from "../../src/gate/decide/facts.ts";
import { pathsAtRisk } from "../../src/gate/decide/protected-paths.ts";
import { redactAside } from "../../src/redact/aside.ts";
import { redact } from "../../src/redact/redact.ts";
import { partsOf } from "../../src/shell/parts.ts";
import { normalized } from "../../src/shell/paths.ts";
import { commandOf, FAMILIES, LONGEST_COMMAND } from "./repeats.mjs";

const workspace = "/srv/shop";
const shell = (command) => ({ action: "shell.exec", targets: [], params: { command }, snapshot: null });
const parts = (command) => partsOf(shell(command), { workspace });
const isRefused = (command) => parts(command)[0].overflow === true;

test.each([
  [["cat …", "../"]],
  [["git log …/", "..a"]],
  [["ps …!", "e"]],
  [["cat $…", "a"]],
  [["sqlite3 a.db 'select…'", "\n"]],
  [["python -c '…'", "from."]],
  [["echo > …; mise run a", "mise"]],
  [["mysql password=a1b2c3d4; cat '…'", "?a"]],
  ...fc.sample(fc.constantFrom(...FAMILIES), { seed: 1, numRuns: 20 }).map((family) => [family]),
])("the longest command of %j is read and redacted", (family) => {
  const command = commandOf(family, LONGEST_COMMAND);
  expect(parts(command).length).toBeGreaterThan(0);
  expect(redact({ command }).value.command.slice(0, 2)).toBe(command.slice(0, 2));
});

test("no mixture of the families' fragments is a fault in the reader or the redactor", () => {
  const families = fc.array(fc.constantFrom(...FAMILIES), { minLength: 2, maxLength: 4 });
  const property = fc.property(families, ([[frame], ...others]) => {
    const command = frame.replaceAll("…", () => others.map(([, fragment]) => fragment.repeat(2)).join(""));
    expect(parts(command)[0].doubt).not.toBe("it is too complex to read");
    expect(redact({ command }).value.command).toBeTypeOf("string");
  });
  fc.assert(property, { seed: 2, numRuns: 1500 });
});

test("a path is tidied as Node would", () => {
  const paths = fc.array(fc.constantFrom("a", "..", ".", "", "..b"), { minLength: 1 }).map((names) => names.join("/"));
  fc.assert(
    fc.property(paths, (path) => normalized(path) === posix.normalize(path).replace(/(?<=.)\/$/, "")),
    { seed: 3, numRuns: 2000 },
  );
});

const TEXT = "a << b, $(c and <(d\n".repeat(2000);

test.each([
  `cat > notes.md <<'E'\n${TEXT}E`,
  `cat <<-"E" > a.md\n${TEXT}\tE\ncat <<\\F > b.md\n${TEXT}F`,
  `git commit -m "$(cat <<'E'\n${TEXT}E\n)"`,
])("the text of a quoted here-document is not paid for as code (%#)", (command) => {
  expect(parts(command).every(({ understood }) => understood)).toBe(true);
});

const COMMENTS = "# $(a)\n".repeat(6000);

test.each([`cat <<E\n${TEXT}E`, `# <<'E'\n${COMMENTS}E`, `echo "<<'E'"\n${COMMENTS}E`, `bash <<'E'\n${COMMENTS}E`])(
  "what only looks like such text is paid for before it is parsed (%#)",
  (command) => {
    expect(isRefused(command)).toBe(true);
  },
);

test("a command that takes much is not read again for every parent", () => {
  const ancestors = Array.from({ length: 16 }, (_, n) => ({ id: `s${n}`, contract: { workspace: `/srv/${n}` } }));
  const refused = (command) =>
    Object.values(partFacts(shell(command), { contract: { workspace } }, ancestors).ancestorParts).filter(
      ([{ overflow }]) => overflow,
    );
  expect(refused("ls; ".repeat(100))).toHaveLength(0);
  expect(refused("ls; ".repeat(4000)).length).toBeGreaterThan(8);
});

test("a command is read once more for all the protected paths that it names", () => {
  const names = Array.from({ length: 900 }, (_, n) => `/etc/hooks/${n}`);
  const operation = shell(`cat ${names.join(" ")}; tool /etc/hooks/a`);
  const declared = Array.from({ length: 50 }, () => ({ path: "/etc/hooks", kind: "HOOKS" }));
  const reading = { operation, parts: partsOf(operation, { workspace }), workspace };
  expect(pathsAtRisk(declared, reading)).toEqual(["/etc/hooks"]);
});

test("long text is redacted in another thread, to the same result", async () => {
  const value = { content: `${"a b\n".repeat(50_000)} PASSWORD=k7Hq2mPx9v` };
  const aside = redactAside(value);
  expect(aside).toBeInstanceOf(Promise);
  expect(await aside).toEqual({ ...redact(value), secrets: ["k7Hq2mPx9v"] });
});
