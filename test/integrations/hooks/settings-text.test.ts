import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { offerHosts } from "../../../src/cli/hosts/offer.ts";
import { hostNamed } from "../../../src/integrations/hosts/lookup.ts";
import { install, uninstall } from "../../../src/integrations/install/install.ts";
import { withoutValue, withValue } from "../../../src/integrations/install/json-edit.ts";
import { cliFor } from "../../support/cli.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { writeFiles } from "../../support/policy.ts";
import { startTestServer } from "../../support/server.ts";

const server = await startTestServer();
afterAll(() => server.stop());
const connection = { url: server.url, key: await server.createKey({ subject: "hooks", permissions: ["ACT"] }) };

const COMMENTED = `// Mine
{
    /* "hooks": {} */
    "hooks": {
        "BeforeTool": [
            { "matcher": "a", "hooks": [ {"type": "command", "command": "./a.sh"} ] } // Keep
        ], // Too
        "AfterTool": [ /* Later */ ]
    },
    "url": "https://a.example" // Last
}`;

test.each([
  ["gemini-cli", ".gemini/settings.json", COMMENTED],
  ["gemini-cli", ".gemini/settings.json", COMMENTED.replaceAll("\n", "\r\n")],
  ["claude-code", ".claude/settings.json", '\uFEFF{"hooks":{"PreToolUse":[{"hooks":[ ]}],"Stop":[]},"a":1.0}'],
  ["claude-code", ".claude/settings.json", '{\n\t"hooks": {\n\t\t"PreToolUse": []\n\t}\n}\n\n'],
  ["codex", ".codex/hooks.json", "\uFEFF{ }"],
  ["codex", ".codex/hooks.json", ""],
  ["cursor", ".cursor/hooks.json", '{ "hooks": { "preToolUse": [{ "command": "./a.sh" }] } }'],
])("%s: in %s, install only adds to %j, and uninstall gives it back", async (name, file, content) => {
  const [host, home] = [hostNamed(name), temporaryDirectory()];
  const env = { HOME: home, PATH: "/dev/null" };
  const read = () => readFileSync(join(home, file), "utf8");
  writeFiles(home, { [file]: content });
  await install(host, connection, {}, env);
  await install(host, connection, { wait: 5 }, env);

  const { setup } = await host.loadSetup();
  expect(setup.installed({ host, directory: home, env }).filter(({ isGate }) => isGate)).toHaveLength(1);
  // Codex would load no hook from a file with a byte order mark.
  const kept = name === "codex" ? content.replace("\uFEFF", "") : content;
  const rest = [...read()].reduce((left, character) => (left[0] === character ? left.slice(1) : left), kept);
  expect([rest, read().startsWith("\uFEFF")]).toEqual(["", kept.startsWith("\uFEFF")]);
  expect(read()).not.toMatch(content.includes("\r") ? /(?<!\r)\n/ : /\r/);

  for await (const _ of uninstall(host, () => connection, env));
  expect(read()).toBe(content);
});

test("to remove what was added gives the text back, however it is spaced and commented", () => {
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /* a, } */ ", " // b ]\n  ", "\n\n");
  const entries = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(entries, fc.boolean(), (gaps, isList) => {
      const inner = gaps
        .map(([before, after], index) => `${before}${isList ? "" : `"k${index}":`}${index}${after}`)
        .join(",");
      const text = isList ? `[${inner}]` : `{${inner}}`;
      const path = [isList ? gaps.length : "new"];
      const added = withValue(text, path, { a: [1] });
      expect(JSON.parse(added.replace(/\/\*.*?\*\/|\/\/.*/g, ""))[path[0]]).toEqual({ a: [1] });
      expect(withoutValue(added, path)).toBe(text);
    }),
    { seed: 17, numRuns: 500 },
  );
});

test("with no host named, install offers those that it finds", async () => {
  const bin = temporaryDirectory();
  await expect(offerHosts(true, { HOME: bin, PATH: bin })).rejects.toThrow(/no agent host/);
  const cli = cliFor(server, { key: connection.key, env: { PATH: `${bin}:/usr/bin:/bin` } });
  const gated = () => [".cursor/hooks.json", ".gemini/settings.json"].map((file) => existsSync(join(cli.home, file)));
  writeFiles(cli.home, { ".cursor/mcp.json": "{}" });
  expect(await cli("install")).toMatchObject({ code: 1, stderr: expect.stringMatching(/Found cursor.*--yes/) });
  expect([(await cli.atTerminal("n", "install")).code, gated()]).toEqual([1, [false, false]]);
  expect([(await cli.atTerminal("y", "install")).code, gated()]).toEqual([0, [true, false]]);

  writeFiles(bin, { gemini: "" });
  writeFiles(cli.home, { ".codex/hooks.json": "{" });
  expect(await cli("install", "--yes")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Codex\n {2}Not gated/),
  });
  expect(gated()).toEqual([true, true]);
});
