import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { SetupError } from "../../src/model/errors.ts";
import { packagePath } from "../../src/model/package-root.ts";
import { lockDirectory } from "../../src/store/embedded/lock.ts";
import { childrenOf } from "../support/cluster.ts";
import { hasPostgres } from "../support/database.ts";
import { ENGINES, openTestStore, PATIENTLY, rowsOf, scratchDirectory } from "../support/stores.ts";

const HOLDER = packagePath("test/store/hold-store.mjs");
const NOBODY = 65534;
const isRoot = process.getuid?.() === 0;
const canRead = (uid: number, path: string) => spawnSync("test", ["-r", path], { uid, gid: uid }).status === 0;
const canBeNobody = isRoot && canRead(NOBODY, HOLDER);

afterEach(() => void vi.unstubAllEnvs());

function launch(options: { dataDir: string; engine?: string; uid?: number }) {
  const child = spawn(process.execPath, [HOLDER, JSON.stringify(options)], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const stop = () => {
    child.stdin.end();
    return exited;
  };
  onTestFinished(async () => void (await stop()));
  const said = once(createInterface(child.stdout), "line").then(([line]) => JSON.parse(line));
  return { pid: child.pid as number, said, stop, kill: () => child.kill("SIGKILL") && exited };
}

const postmasterOf = (dataDir: string) =>
  Number.parseInt(readFileSync(join(dataDir, "database/postgres/postmaster.pid"), "utf8"), 10);

function directoryWith(files: Record<string, string>): string {
  const dataDir = scratchDirectory();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(join(dataDir, "database", path, ".."), { recursive: true });
    writeFileSync(join(dataDir, "database", path), text);
  }
  return dataDir;
}

describe.each(ENGINES)("a data directory on %s", (engine) => {
  it.for([
    { user: "the current user", uid: undefined },
    { user: "an ordinary user", uid: NOBODY },
  ])("is private, locked and survives kill -9, for $user", { timeout: 180_000 }, async ({ uid }, { skip }) => {
    skip(uid !== undefined && !canBeNobody, "only root can become another user, who must be able to read this code");
    const parent = scratchDirectory();
    chmodSync(parent, 0o755);
    if (uid) chownSync(parent, uid, uid);
    // Longer than a socket's address may be, and awkward for a shell.
    const dataDir = join(parent, `Zoë's "data", ${"x".repeat(100)}`);

    const first = launch({ dataDir, engine, uid });
    expect(await first.said).toEqual({ engine, starts: 1 });
    for (const path of ["", "database"]) expect(statSync(join(dataDir, path)).mode & 0o777).toBe(0o700);
    expect(await launch({ dataDir, uid }).said).toEqual({
      error: `Another Throughline is using ${dataDir}. Stop it, or set THROUGHLINE_DATA_DIR to another directory.`,
    });

    await first.kill();
    const second = launch({ dataDir, uid, engine: engine === "pglite" ? "postgres" : "pglite" });
    expect(await second.said).toEqual({ engine, starts: 2 });
    expect(await second.stop()).toEqual([0, null]);
    if (uid) await expect(openTestStore({ dataDir })).rejects.toThrow(`belongs to another user (uid ${uid})`);
  });
});

describe.skipIf(!hasPostgres)("a private cluster", () => {
  it("is the default, listens on no port, and is restarted when it dies", async () => {
    const { db, engine, dataDir, logged } = await openTestStore({});
    expect(engine).toBe("postgres");
    const settings = "select current_setting('listen_addresses') as listen, current_setting('fsync') as fsync";
    await rowsOf(db, `create table kept as ${settings}`);

    process.kill(postmasterOf(dataDir), "SIGKILL");
    await vi.waitFor(() => expect(logged).toContain("The embedded database is running again."), PATIENTLY);
    expect(await rowsOf(db, "select * from kept")).toEqual([{ listen: "", fsync: "on" }]);
  });

  it("ends with a server that is killed", async () => {
    const dataDir = scratchDirectory();
    const server = launch({ dataDir });
    await server.said;
    await server.kill();
    await vi.waitFor(
      () => expect(existsSync(join(dataDir, "database/postgres/postmaster.pid"))).toBe(false),
      PATIENTLY,
    );
  });

  it("starts again whether the postmaster outlived its server or died with it", async () => {
    const dataDir = scratchDirectory();
    for (const [index, sparePostmaster] of [true, false].entries()) {
      const server = launch({ dataDir });
      expect(await server.said).toMatchObject({ starts: index + 1 });
      process.kill(server.pid, "SIGSTOP");
      const spared = sparePostmaster && postmasterOf(dataDir);
      for (const pid of childrenOf(server.pid)) if (pid !== spared) process.kill(pid, "SIGKILL");
      await server.kill();
    }
    expect(await launch({ dataDir }).said).toMatchObject({ starts: 3 });
  });

  it("opens a plain copy, and spares the stranger who has its old process id", async () => {
    const original = await openTestStore({});
    await rowsOf(original.db, "create table kept as select 7 as n");
    await original.close();
    const dataDir = scratchDirectory();
    cpSync(original.dataDir, dataDir, { recursive: true });
    const stranger = spawn("sleep", ["600"]);
    onTestFinished(() => void stranger.kill());
    writeFileSync(join(dataDir, "database/postgres/postmaster.pid"), `${stranger.pid}\n`);

    const { db } = await openTestStore({ dataDir });
    expect(await rowsOf(db, "select n from kept")).toEqual([{ n: 7 }]);
    expect(stranger.signalCode).toBeNull();
  });

  it("is made afresh after a first start that was cut short", async () => {
    const { dataDir } = await openTestStore({ dataDir: directoryWith({ "draft-abc/PG_VERSION": "15\n" }) });
    expect(existsSync(join(dataDir, "database/draft-abc"))).toBe(false);
  });
});

describe("without PostgreSQL", () => {
  it("falls back to PGlite, and says what that costs", { timeout: 180_000 }, async () => {
    vi.stubEnv("THROUGHLINE_POSTGRES_BIN", scratchDirectory());
    const { engine, logged } = await openTestStore({});
    expect(engine).toBe("pglite");
    expect(logged.join("\n")).toContain("PGlite does not survive power loss");
  });

  it("does not fall back when PostgreSQL was asked for", async () => {
    vi.stubEnv("THROUGHLINE_POSTGRES_BIN", scratchDirectory());
    await expect(openTestStore({ engine: "postgres" })).rejects.toThrow("PostgreSQL 14 or later was not found");
  });
});

it.each([
  [{ "postgres/PG_VERSION": "13\n" }, /needs PostgreSQL 13 \(found: .*\)\. Install that version/],
  [{ "pglite/PG_VERSION": "17\n" }, /made by PGlite with PostgreSQL 17.*throughline store backup/],
  [{ "pglite/base/1": "" }, /is damaged: PG_VERSION/],
  [{ "pglite/PG_VERSION": "19\n" }, /^Cannot start the database in .*PGlite/],
  [{ "pglite/PG_VERSION": "19\n", "postgres/PG_VERSION": "15\n" }, /holds two databases/],
])("says in one line why %j cannot be opened", async (files, message) => {
  const error = await openTestStore({ dataDir: directoryWith(files) }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("\n");
});

it("gives the lock to one of many who ask at once, and to another after its release", async () => {
  const directory = scratchDirectory();
  for (let round = 0; round < 3; round++) {
    const locks = (await Promise.all(Array.from({ length: 8 }, () => lockDirectory(directory)))).filter(Boolean);
    expect(locks).toHaveLength(1);
    await locks[0]?.release();
  }
});
