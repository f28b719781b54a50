// The CPU time of one allowed read under more and more settings that do not select it, beside its time under none.
// Given the directory of a built release, it times that one's module too.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const opa = createRequire(import.meta.url)("@open-policy-agent/opa-wasm");
const here = resolve(import.meta.dirname, "../..");

async function contender(root, overlay) {
  const load = (path) => import(join(root, "dist/src/policy", path));
  const policy = opa.loadPolicySync(readFileSync(join(root, "policies/policy.wasm")), 256);
  policy.setData({ settings: (await load("settings.js")).resolveSettings(overlay) });
  const input = (await load("example.js")).inputOf({ action: "fs.read", targets: ["/srv/shop/src/cart.ts"] });
  const bytes = new TextEncoder().encode(JSON.stringify(input)).buffer;
  const evaluate = () => policy.evaluate(bytes, "throughline/authorize/verdict")[0].result;
  if (evaluate().outcome !== "ALLOW") throw new Error("The read is not allowed.");
  return { evaluate, best: Number.POSITIVE_INFINITY };
}

const rules = (length) => ({
  operations: {
    rules: Object.fromEntries(
      Array.from({ length }, (_, n) => [`t${n}`, { effect: "deny", targets: [`**/team${n}/**`] }]),
    ),
  },
});
const counters = { refunds: { actions: ["refund.create"], windowSeconds: 60, maxPerTask: 5 } };
const release = process.argv[2] && resolve(process.argv[2]);
const contenders = {
  "no settings": await contender(here, {}),
  "a counter": await contender(here, { counters }),
  "a budget and a mark": await contender(here, {
    counters: { refunds: { ...counters.refunds, sum: "/params/amount" } },
    marks: { ticket: { actions: ["ticket.read"] } },
  }),
  "10 rules": await contender(here, rules(10)),
  "100 rules": await contender(here, rules(100)),
  "1,000 rules": await contender(here, rules(1_000)),
  ...(release && {
    "release, no settings": await contender(release, {}),
    "release, a counter": await contender(release, { counters }),
    "release, 10 rules": await contender(release, rules(10)),
  }),
};

// The best of 30 rounds of 20 ms each, taken in turns. Other load on the machine can only add to a round.
const cpu = () => Object.values(process.cpuUsage()).reduce((user, system) => user + system);
for (let round = 0; round < 30; round++) {
  for (const each of Object.values(contenders)) {
    const start = cpu();
    let calls = 0;
    for (; cpu() - start < 20_000; calls += 4) for (let call = 0; call < 4; call++) each.evaluate();
    each.best = Math.min(each.best, (cpu() - start) / calls);
  }
}
const row = ({ best }) => ({
  "CPU µs": Math.round(best),
  "a CPU second": Math.round(1e6 / best),
  ratio: Number((best / contenders["no settings"].best).toFixed(2)),
});
console.table(Object.fromEntries(Object.entries(contenders).map(([name, each]) => [name, row(each)])));
