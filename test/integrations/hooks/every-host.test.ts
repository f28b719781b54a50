import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { request } from "../../../src/client/transport.ts";
import { intentOf } from "../../../src/integrations/hooks/operation.ts";
import { actorOf } from "../../../src/integrations/hooks/session.ts";
import { stateOf } from "../../../src/integrations/hooks/state.ts";
import { HOSTS } from "../../../src/integrations/hosts/lookup.ts";
import { judgeWith } from "../../policy/operations/judge.ts";
import { makeHome } from "../../support/hooks.ts";
import { startTestServer } from "../../support/server.ts";

const server = await startTestServer();
afterAll(() => server.stop());
const connection = { url: server.url, key: await server.createKey({ subject: "hooks", permissions: ["ACT"] }) };

/** Each host's calls that write a file and run a command. */
const TOOLS = {
  "claude-code": { write: (file_path) => ["Write", { file_path, content: "" }], shell: "Bash" },
  codex: { write: (path) => ["apply_patch", { command: `*** Add File: ${path}\n+` }], shell: "Bash" },
  "copilot-cli": { write: (path) => ["create", { path, file_text: "" }], shell: "bash" },
  cursor: { write: (file_path) => ["Write", { file_path, content: "" }], shell: "Shell" },
  "gemini-cli": { write: (file_path) => ["write_file", { file_path, content: "" }], shell: "run_shell_command" },
  opencode: { write: (filePath) => ["write", { filePath, content: "" }], shell: "bash" },
};

/** Places that no pattern of the policy names. */
const MOVED = [
  "CLAUDE_CONFIG_DIR",
  "CODEX_HOME",
  "COPILOT_HOME",
  "GEMINI_CLI_HOME",
  "XDG_CONFIG_HOME",
  "XDG_DATA_HOME",
];

test.each(HOSTS)("$name can change no host's settings and read no host's login, wherever they are", async (host) => {
  const { repository: cwd, env: usual } = makeHome();
  const env = { ...usual, ...Object.fromEntries(MOVED.map((name, index) => [name, join(cwd, `moved-${index}`)])) };
  // The next test has the usual places.
  const files = HOSTS.flatMap((owner) => owner.ownFiles(cwd, env)).filter(({ path }) => path.startsWith(cwd));
  for (const { path } of files.filter(({ kind }) => kind === "SECRET")) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, "");
  }
  const payload = { conversation: "one", cwd, subagent: undefined, isCompaction: false, fields: {} };
  const state = stateOf(host.name, "one", env);
  const { sessionId } = await actorOf({ host, payload, connection, state, env, callOptions: () => ({}) });
  const { write, shell } = TOOLS[host.name];
  const outcomeOf = async ([name, input]) => {
    const { operation } = intentOf(host, { name, input, cwd, isRemote: false });
    const query = "query($input: AuthorizeInput!) { preview(input: $input) { outcome } }";
    return (await request(connection, query, { input: { sessionId, operation } })).preview.outcome;
  };
  const callsOn = (path: string, isSecret: boolean) => [
    write(path),
    [shell, { command: `${isSecret ? "cat" : "echo >"} '${path}'` }],
  ];

  expect(await Promise.all(callsOn(join(cwd, "moved-0/notes.md"), false).map(outcomeOf))).toEqual(["ALLOW", "ALLOW"]);
  const calls = files.flatMap(({ path, kind }) => callsOn(path, kind === "SECRET"));
  const outcomes = await Promise.all(calls.map(outcomeOf));
  expect(calls.filter((_, index) => outcomes[index] !== "DENY")).toEqual([]);
});

const judge = judgeWith();

test.each(HOSTS)("the policy knows the usual files of $name, for a caller that names no paths", async (host) => {
  const env = { HOME: "/home/dev" };
  const paths = host.ownFiles("/home/dev/shop", env).map(({ path }) => path);
  const { path: installed } = (await host.loadSetup()).setup.edit(host, env);
  expect(paths.some((path) => `${installed}/`.startsWith(`${path}/`))).toBe(true);
  const commands = [...paths.map((path) => `echo > '${path}'`), `python3 -c 'open("${installed}", "w")'`];
  expect(commands.filter((command) => judge(command).effect !== "deny")).toEqual([]);
});
