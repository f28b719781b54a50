import { readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startTestServer } from "../support/server.ts";
import { play } from "./play.ts";

const directory = new URL(".", import.meta.url);

let plain: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  plain = await startTestServer();
});
afterAll(() => plain?.stop());

describe.each(readdirSync(directory).filter((file) => file.endsWith(".yaml")))("%s", (file) => {
  const { settings, cases } = parse(readFileSync(new URL(file, directory), "utf8"));
  let shared: typeof plain | undefined;
  beforeAll(async () => {
    if (settings) shared = await startTestServer({ settings });
  });
  afterAll(() => shared?.stop());

  test.each(Object.keys(cases))("%s", async (name) => {
    const steps = cases[name];
    // New settings reach every server of a database, so such a case has a database to itself.
    const own = steps.some((step) => step.newSettings) ? await startTestServer({ settings }) : undefined;
    if (own) onTestFinished(own.stop);
    await play(own ?? shared ?? plain, steps);
  });
});
