import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { launchd } from "../../../src/cli/service/launchd.ts";
import { variablesOf } from "../../../src/cli/service/script.ts";
import { installService, startService, statusOf, uninstallService } from "../../../src/cli/service/service.ts";
import { systemd } from "../../../src/cli/service/systemd.ts";
import { readConfig } from "../../../src/server/config.ts";
import { createTestDatabase } from "../../support/database.ts";
import { temporaryDirectory } from "../../support/git.ts";
import { throughline } from "../../support/hooks.ts";

const PYTHON = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).stdout?.trim();
const hasAnalyze = spawnSync("systemd-analyze", ["--version"]).status === 0;

/** A home whose name each format must quote. The stand-ins come first on its PATH, so no real manager is reached. */
function makeMachine() {
  const home = join(temporaryDirectory(), `Zoë's "100%" $HOME & <co>`);
  mkdirSync(join(home, "bin"), { recursive: true });
  const standIn = `#!${PYTHON} -S\n${readFileSync(new URL("stand-in.py", import.meta.url), "utf8")}`;
  for (const name of ["systemctl", "launchctl"]) writeFileSync(join(home, "bin", name), standIn, { mode: 0o755 });
  const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin`, THROUGHLINE_DATA_DIR: join(home, "data") };
  return { home, env, read: (name) => readFileSync(join(home, name), "utf8") };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return String(port);
}

describe.skipIf(!PYTHON)("against stand-ins", () => {
  test.for([systemd, launchd])("%o runs the real server, and starts it again from any shell", async (managerOf) => {
    const { home, env, read } = makeMachine();
    const manager = managerOf(env);
    onTestFinished(() => manager.stop());
    const [PORT, DATABASE_URL] = await Promise.all([freePort(), createTestDatabase()]);
    const url = `http://127.0.0.1:${PORT}/graphql`;

    expect((await installService(manager, { ...env, PORT, DATABASE_URL })).join("\n")).toContain(`ready at ${url}`);
    expect(await statusOf(manager, env)).toMatchObject({ running: true, url, dataDir: env.THROUGHLINE_DATA_DIR });
    expect(readFileSync(manager.file, "utf8")).not.toContain("DATABASE_URL");
    expect(statSync(join(home, ".throughline/service.sh")).mode & 0o777).toBe(0o600);
    expect(read("log")).not.toContain("sign-in");

    const other = { ...manager, isRunning: async () => false };
    await expect(installService(other, env)).rejects.toThrow(/not the service runs at/);

    const first = read("pid");
    expect(await startService(manager, { HOME: home })).toBe(url);
    expect(read("pid")).not.toBe(first);

    expect(await uninstallService(manager, env)).toBe(true);
    await expect(fetch(url)).rejects.toThrow();
    expect([manager.file, join(home, "data/admin.key")].map(existsSync)).toEqual([false, true]);
    expect(await uninstallService(manager, env)).toBe(false);
  });

  test("a server that cannot start is not called ready", async () => {
    const { env } = makeMachine();
    const stopped = { ...systemd(env), start: async () => {}, isRunning: async () => false };
    await expect(installService(stopped, env)).rejects.toThrow(/did not start. See: journalctl/);
  });

  test.skipIf(process.platform !== "linux")(
    "with no user manager, the command says so and leaves nothing",
    async () => {
      const { home, env } = makeMachine();
      writeFileSync(join(home, "no-bus"), "");
      const run = (command) => throughline(["service", command], { cwd: home, env });
      expect(await run("install")).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("Failed to connect to bus"),
      });
      expect(await run("status")).toMatchObject({ code: 6, stdout: expect.stringContaining("not installed") });
    },
  );
});

test.skipIf(!hasAnalyze)("systemd-analyze finds nothing to say of the unit", () => {
  const { home, env } = makeMachine();
  const file = join(temporaryDirectory(), "throughline.service");
  writeFileSync(file, systemd(env).describe(join(home, "service.sh")));
  const options = { env: { ...env, XDG_RUNTIME_DIR: temporaryDirectory() }, encoding: "utf8" };
  const { status, stderr } = spawnSync("systemd-analyze", ["--user", "--man=no", "verify", file], options);
  expect([status, stderr.split("\n").filter((line) => line.includes("throughline.service"))]).toEqual([0, []]);
});

test("the service keeps the server's variables and the secrets that its file names, and no folder of an agent's", () => {
  const file = join(temporaryDirectory(), "config.json");
  writeFileSync(file, JSON.stringify({ webhooks: [{ url: "https://hooks.example.com/", secretEnv: "HOOK_SECRET" }] }));
  const kept = { THROUGHLINE_CONFIG: file, THROUGHLINE_DATA_DIR: "/srv/gate", PORT: "4100", HOOK_SECRET: "made-up" };
  const PATH = "/srv/other/node_modules/.bin:bin:/srv/shop/bin:/usr/bin";
  const config = readConfig({ ...kept, PATH, THROUGHLINE_KEY: "made-up", NODE_OPTIONS: "--inspect" });
  expect(variablesOf(config, "/srv/shop")).toEqual({ ...kept, PATH: "/usr/bin" });
});
