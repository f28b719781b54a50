#!/usr/bin/env node
// Nothing of ours is imported up here: a hook must be able to block even when the rest of the package cannot load.
import { createRequire } from "node:module";

type Loader = typeof import("../integrations/hooks/load-bundle.ts");

const argv: string[] = process.argv.slice(2);

/** Agent hosts run the tool after any ending but this one: exit code 2, with text on stderr. */
function block(cause: unknown): never {
  try {
    const message = cause instanceof Error ? cause.message : String(cause);
    process.stderr.write(`Throughline blocked this call because its hook failed: ${JSON.stringify(message)}\n`);
  } finally {
    process.exit(2);
  }
}

// A hook runs before each of an agent's tool calls, so it does without the command-line library.
if (argv[0] === "hook" && !argv.includes("--help") && !argv.includes("-h")) {
  process.exitCode = 2;
  for (const event of ["uncaughtException", "unhandledRejection", "SIGTERM", "SIGINT", "SIGHUP"]) {
    process.on(event, block);
  }
  try {
    const loader: Loader = createRequire(import.meta.url)("../hook-bundle/load-bundle.js");
    loader.loadHook().runHook(argv.slice(1)).catch(block);
  } catch (error) {
    block(error);
  }
} else {
  const { runProgram } = await import("./program.ts");
  await runProgram(argv);
}
