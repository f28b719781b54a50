// Times the steps of one allowed decision that need no I/O, beside the cost of copying the same input through JSON.
import { createRequire } from "node:module";
import { toOperation } from "../../dist/src/model/operation.js";
import { builtInModule } from "../../dist/src/policy/runtime/built-in.js";
import { ENTRY_POINTS } from "../../dist/src/policy/runtime/entry-points.js";
import { resolveSettings } from "../../dist/src/policy/settings.js";
import { redact } from "../../dist/src/redact/redact.js";
import { partsOf } from "../../dist/src/shell/parts.js";

const opa = createRequire(import.meta.url)("@open-policy-agent/opa-wasm");
const policy = opa.loadPolicySync(builtInModule(), 64);
policy.setData({ settings: resolveSettings() });

const workspace = "/srv/shop";
const principal = { caller: "key:host", account: null };
const session = {
  ...{ id: "s1", project: "shop", agent: "dev-1", role: "developer", task: "t1", thread: "t1", conversation: "c1" },
  ...{ principal, contract: { workspace, host: null, tools: null, goalDigest: null }, delegation: [], closed: false },
};
const digest = `sha256:${"0".repeat(64)}`;
const shell = (command) => [command, { action: "shell.exec", params: { command } }];

/** The fastest of 500 rounds of 20 calls, in microseconds a call. Other load on the machine can only add to a round. */
function time(run) {
  const rounds = Array.from({ length: 500 }, () => {
    const start = performance.now();
    for (let call = 0; call < 20; call++) run();
    return (performance.now() - start) * 50;
  });
  return Number(Math.min(...rounds).toFixed(1));
}

const rows = {};
for (const [name, given] of [
  ["fs.read", { action: "fs.read", targets: [`${workspace}/src/cart.ts`] }],
  shell("npm test"),
  shell("cd src && git diff | head"),
]) {
  const operation = toOperation(given);
  const input = {
    ...{ now: Date.now(), server: { protectedPaths: ["/var/lib/throughline"] }, principal, sessionId: "s1", session },
    ...{
      resumed: null,
      ancestors: [],
      approvalId: null,
      freezes: [],
      operation,
      parts: partsOf(operation, { workspace }),
    },
    digests: { operation: digest, fingerprint: digest, targets: digest, snapshot: digest },
  };
  const bytes = new TextEncoder().encode(JSON.stringify(input)).buffer;
  const evaluate = () => policy.evaluate(bytes, ENTRY_POINTS.authorize)[0].result;
  if (evaluate().outcome !== "ALLOW") throw new Error(`${name} is not allowed`);
  const [wasm, copy] = [time(evaluate), time(() => JSON.parse(JSON.stringify(input)))];
  rows[name] = {
    "parts µs": time(() => partsOf(operation, { workspace })),
    "policy µs": wasm,
    "redaction µs": time(() => redact(operation)),
    "policy / JSON copy": Number((wasm / copy).toFixed(1)),
  };
}
console.table(rows);
