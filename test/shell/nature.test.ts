import { expect, test } from "vitest";
import { toOperation } from "../../src/model/operation.ts";
import { partsOf } from "../../src/shell/parts.ts";

const natureOf = (command) =>
  partsOf(toOperation({ action: "shell.exec", params: { command } }), { workspace: "/home/dev/shop" }).find(
    (part) => part.command,
  )?.nature;

test.each([
  ["kubectl -n shop delete pod web", "outward"],
  ["kubectl -n shop get pods", "local"],
  ["kubectl get secret db -o yaml", "outward"],
  ["kubectl --user get delete pod web", "outward"],
  ["terraform apply", "outward"],
  ["terraform validate", "local"],
  ["docker compose push", "outward"],
  ["pnpm publish", "outward"],
  ["sudo ls", "outward"],
  ["frobnicate", undefined],
  ["cargo frobnicate", undefined],
])("%s is %s", (command, nature) => {
  expect(natureOf(command)).toBe(nature);
});
