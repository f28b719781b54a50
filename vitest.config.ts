import { availableParallelism } from "node:os";
import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  // Vite would give our code graphql's ES build while Node gives Yoga its CommonJS one, and the two do not mix.
  resolve: { alias: [{ find: /^graphql$/, replacement: "graphql/index.js" }] },
  test: {
    include: ["test/**/*.test.ts"],
    // test/hosts drives the real agent programs, and runs with `npm run test:hosts`.
    exclude: [...configDefaults.exclude, "test/hosts/**"],
    globalSetup: ["test/support/global-setup.ts"],
    // Tests spend much of their time waiting on other processes, so a small machine takes more workers than it has cores.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // A worker loads the server once, for all of its files. So a test must undo what it stubs.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
