import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/model/package-root.ts";
import { start, useAgentGate } from "../support/agent-gate.ts";

const newGate = useAgentGate();

const NODE = [process.execPath, "--import", new URL("only-the-gate.mjs", import.meta.url).href];

async function setUp([program, ...flags]: string[], file: string) {
  const gate = await newGate("shop");
  // The examples all name one task, and a rejection would outlast its test.
  await gate.admin('mutation { reworkTask(project: "shop", task: "ticket-1042", reason: "Next test") { id } }');
  const run = (...args: string[]) =>
    start(program, [...flags, packagePath(`examples/${file}`), ...args], { cwd: gate.env.HOME, env: gate.env }).ended;
  return { ...gate, run, path: (name: string) => join(gate.env.HOME, name) };
}

test("guard.mjs waits for a person, and is the first example in the docs", async () => {
  const { run, pending, approve } = await setUp(NODE, "guard.mjs");
  const running = run();
  const { approval } = await pending();
  await approve(approval.id);
  expect(await running).toMatchObject({
    code: 0,
    stdout: `Waiting for a person: ${approval.url}\nRefunded 2500 cents.\n`,
  });
  const source = readFileSync(packagePath("examples/guard.mjs"), "utf8");
  expect(readFileSync(packagePath("docs/sdk.md"), "utf8")).toContain(source.slice(source.indexOf("import")));
});

describe.each(["openai-agents.mjs", "vercel-ai.mjs"])("%s", (file) => {
  test("pauses, resumes in a new process, and refunds once even if the saved run is replayed", async () => {
    const { run, path, pending, approve, decisions, proxy } = await setUp(NODE, file);
    const first = await run("run.json");
    const { approval } = await pending();
    const paused = { code: 0, stderr: "", stdout: `Paused for a person: ${approval.url}\n` };
    expect(first).toMatchObject(paused);
    expect(await run("run.json")).toMatchObject(paused);

    await approve(approval.id);
    copyFileSync(path("run.json"), path("copy.json"));
    expect(await run("run.json")).toMatchObject({
      code: 0,
      stderr: "",
      stdout: "Refunded 2500 cents on order 1042.\nThe tool said: The refund is on its way.\n",
    });
    expect(existsSync(path("run.json"))).toBe(false);
    const { sessionId } = JSON.parse(readFileSync(path("copy.json"), "utf8"));
    expect((await decisions()).at(-1)).toMatchObject({ outcome: "ALLOW", session: { resumes: { id: sessionId } } });

    expect((await run("copy.json")).stdout).toMatch(/^Paused for a person: \S+\n$/);
    expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "SUCCEEDED" }]);
  });

  test("tells the model of a rejection", async () => {
    const { run, pending, reject } = await setUp(NODE, file);
    await run("run.json");
    await reject((await pending()).approval.id, "Outside the warranty");
    const { stdout } = await run("run.json");
    expect(stdout).toMatch(/^The tool said: [\s\S]*Outside the warranty/);
    expect(stdout).not.toContain("Refunded");
  });
});

const has = (program: string) => spawnSync(program, ["--version"]).status === 0;

describe.each([
  ["curl.sh", "sh", has("curl") && has("jq")],
  ["python.py", "python3", has("python3")],
])("%s", (file, program, installed) => {
  test.skipIf(!installed)("acts only on ALLOW", async () => {
    const { run, pending, approve, proxy } = await setUp([program], file);
    const first = await run();
    const { approval } = await pending();
    expect(first).toMatchObject({ code: 1, stdout: expect.stringContaining(approval.url) });
    await approve(approval.id);

    for (const fault of ["cut", { status: 200, body: "ALLOW" }] as const) {
      proxy.spoil("authorize", fault, 1);
      const { code, stdout } = await run();
      expect([code === 0, stdout]).toEqual([false, ""]);
    }
    expect(await run()).toMatchObject({ code: 0, stdout: "Refunded 2500 cents.\n" });
  });
});
