import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    include: ["test/console/*.browser.ts"],
    expect: { poll: { timeout: 20_000 } },
    maxWorkers: 2,
  },
});
