import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { eventually } from "../support/agent-gate.ts";
import { startFaultyProxy } from "../support/faulty-proxy.ts";
import { personAt } from "../support/hooks.ts";
import { startTestServer } from "../support/server.ts";
import { type Driver, gatedHost } from "./driver.ts";

const server = await startTestServer();
afterAll(() => server.stop());

const DRIVERS = Object.values(import.meta.glob<Driver>("./drivers/*.ts", { eager: true, import: "driver" }));

/** As in a container, every process ends with the first. */
const CONTAINED = ["unshare", "--pid", "--fork", "--mount-proc"];
const canContain = spawnSync(CONTAINED[0], [...CONTAINED.slice(1), "true"]).status === 0;

describe.each(DRIVERS)("the last result of a headless run of $name", (host) => {
  /** The first three tries are cut, so that the record takes longer than the rest of the run. */
  async function slowlyRecorded(driver: Driver) {
    const proxy = await startFaultyProxy(server.url);
    const gated = await gatedHost(driver, { ...server, url: proxy.url });
    proxy.spoil("recordInvocation", "cut", 3);
    const isRecorded = async () =>
      expect(await personAt(server).invocations(gated.project)).toMatchObject([
        { binding: "VERIFIED", receipt: { id: expect.any(String) } },
      ]);
    return { ...gated, isRecorded };
  }

  test.runIf(canContain)("is recorded before its container ends", async () => {
    const command = (prompt: string, resume: boolean) => [...CONTAINED, ...host.command(prompt, resume)];
    const { play, isRecorded } = await slowlyRecorded({ ...host, command });
    await play(false, host.shell("git status"));
    await isRecorded();
  });

  test("is recorded after the host has gone, if the session's end does not wait", async () => {
    const { home, repository, options, play, isRecorded } = await slowlyRecorded(host);
    const file = join(home, host.hooksFile);
    writeFileSync(file, readFileSync(file, "utf8").replace(" --end", " --help"));
    await host.trustHooks?.(repository, options.env);
    await play(false, host.shell("git status"));
    await eventually(isRecorded);
  });
});
