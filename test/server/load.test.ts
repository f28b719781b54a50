import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres } from "../support/database.ts";
import { newProject, PUSH, READ } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

async function start(limits?) {
  const server = await startTestServer({ config: { limits } });
  onTestFinished(server.stop);
  return server;
}

/** Holds the ledger's lock, so that calls queue behind it. Returns the way to let go. */
async function stall({ gate }) {
  const held = await new Promise((taken) => gate.ledger.commit(() => new Promise((release) => taken({ release }))));
  onTestFinished(() => held.release());
  return held.release;
}

async function warmSession(server) {
  const session = await (await newProject(server)).open();
  await session.authorize({ operation: READ });
  return () => session.authorize({ operation: READ });
}

const untilQueued = (server, count) =>
  vi.waitFor(() => expect(server.gate.ledger.queued).toBe(count), { timeout: 20_000 });

describe.skipIf(!hasPostgres)("behind a slow commit", () => {
  test("a noisy caller is turned away while another is served", async () => {
    const server = await start({ callsPerCaller: 3 });
    const [noisy, quiet] = [await warmSession(server), await warmSession(server)];
    const release = await stall(server);
    const waiting = [noisy(), noisy(), noisy(), quiet()];
    await untilQueued(server, 4);
    await expect(noisy()).rejects.toMatchObject({ code: "RATE_LIMITED", retryAfterSeconds: 1 });
    release();
    expect((await Promise.all([...waiting])).map(({ outcome }) => outcome)).toEqual(Array(4).fill("ALLOW"));
    expect((await noisy()).outcome).toBe("ALLOW");
  });

  test("a full queue answers UNAVAILABLE with a hint", async () => {
    const server = await start({ queuedCommits: 2 });
    const read = await warmSession(server);
    const release = await stall(server);
    const waiting = [read(), read()];
    await untilQueued(server, 2);
    await expect(read()).rejects.toMatchObject({ code: "UNAVAILABLE", retryAfterSeconds: 1 });
    release();
    expect((await Promise.all(waiting)).map(({ outcome }) => outcome)).toEqual(["ALLOW", "ALLOW"]);
  });

  test("stopping answers the calls in progress and takes no new one", async () => {
    const server = await start();
    const read = await warmSession(server);
    const release = await stall(server);
    const waiting = read();
    await untilQueued(server, 1);
    const stopped = server.halt();
    await expect(read()).rejects.toThrow();
    release();
    expect((await waiting).outcome).toBe("ALLOW");
    await stopped;
  });
});

test("one caller cannot flood the inbox", async () => {
  const server = await start({ pendingPerCaller: 2 });
  const project = await newProject(server);
  const session = await project.open();
  const ask = (n) => session.authorize({ operation: { ...PUSH, targets: [`origin/${n}`] } });
  const [first] = [await ask(1), await ask(2)];
  await expect(ask(3)).rejects.toMatchObject({ code: "RATE_LIMITED", retryAfterSeconds: 60 });
  expect((await ask(1)).approval.id).toBe(first.approval.id);
  expect((await session.authorize({ operation: READ })).outcome).toBe("ALLOW");
  expect((await (await (await newProject(server)).open()).authorize()).outcome).toBe("REQUIRE_APPROVAL");
  await project.reject(first.approval.id);
  expect((await ask(3)).outcome).toBe("REQUIRE_APPROVAL");
});

test("the metrics count decisions and errors, and name nobody", async () => {
  const server = await start();
  const project = await newProject(server);
  const { session } = await project.approved();
  await session.authorize();
  await expect(server.gql("tl_unknown", "{ viewer { caller } }")).rejects.toThrow();
  const page = await (await fetch(`${server.origin}/metrics`)).text();
  expect(page).toContain('throughline_decisions_total{outcome="ALLOW"} 1\n');
  expect(page).toContain('throughline_errors_total{code="UNAUTHENTICATED"} 1\n');
  expect(page).toContain(`throughline_ledger_entries ${server.gate.ledger.head.size}\n`);
  for (const name of [project.owner.project, project.caller, "git.push", "tl_"]) expect(page).not.toContain(name);
});
