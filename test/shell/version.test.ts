import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { READER_VERSION } from "../../src/shell/version.ts";
import { RELEASED, readingOf } from "./readings.ts";

const latest = Math.max(...readdirSync(RELEASED).map((file) => Number.parseInt(file, 10)));

test("the reader's version is the last released one, or the next if it reads the corpus otherwise", () => {
  const released = Object.entries(JSON.parse(gunzipSync(readFileSync(join(RELEASED, `${latest}.json.gz`))).toString()));
  expect(released.length).toBeGreaterThan(600);
  const changed = released.filter(([command, digest]) => readingOf(command) !== digest).map(([command]) => command);
  // A change that the corpus does not show may raise the version too.
  expect([latest, latest + 1]).toContain(READER_VERSION);
  const advice = `Version ${latest} read these otherwise. Set READER_VERSION in src/shell/version.ts to ${latest + 1}`;
  expect(READER_VERSION === latest ? changed : [], advice).toEqual([]);
});
