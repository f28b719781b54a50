import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, start } from "../../support/agent-gate.ts";
import { temporaryDirectory } from "../../support/git.ts";

// It outlasts its input and SIGTERM. Its socket shows that it lives, and ends it with the test.
const STUBBORN = `#!${process.execPath}
process.on("SIGTERM", () => socket.write("SIGTERM"));
const socket = require("node:net").connect(Number(process.argv[2]), "127.0.0.1").on("close", () => process.exit());`;

test("a server under npx is ended with the proxy, however that ends", async () => {
  const home = temporaryDirectory();
  mkdirSync(join(home, "node_modules/.bin"), { recursive: true });
  writeFileSync(join(home, "package.json"), "{}");
  writeFileSync(join(home, "node_modules/.bin/stubborn"), STUBBORN, { mode: 0o755 });
  const env = { HOME: home, PATH: process.env.PATH, THROUGHLINE_KEY: "made-up", npm_config_update_notifier: "false" };

  const heard = ["end of input", "SIGTERM", "SIGKILL"].map(async (ending) => {
    const listener = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void listener.close());
    await once(listener, "listening");
    const command = ["npx", "--offline", "stubborn", String((listener.address() as any).port)];
    const { child, ended } = start(process.execPath, [CLI, "mcp", "--", ...command], { cwd: home, env });
    const [socket] = await once(listener, "connection");
    onTestFinished(() => void socket.destroy());
    if (ending === "end of input") child.stdin.end();
    else child.kill(ending as NodeJS.Signals);
    const said = (await socket.setEncoding("utf8").toArray()).join("");
    return [said.includes("SIGTERM"), (await ended).code];
  });
  expect(await Promise.all(heard)).toEqual([
    [true, 0],
    [true, 0],
    [true, null],
  ]);
});
