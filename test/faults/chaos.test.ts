// FAULT_APPROVALS and FAULT_SEED make it longer or different. The seed fixes the choices, not how the processes interleave.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/model/digest.ts";
import { hasPostgres } from "../support/database.ts";
import { gqlAt } from "../support/server.ts";
import { startAgents } from "./agents.ts";
import { startFleet } from "./fleet.ts";
import { findViolations } from "./violations.ts";

const APPROVALS = Number(process.env.FAULT_APPROVALS ?? 100);
const SEED = process.env.FAULT_SEED ?? "1";
const AGENTS = APPROVALS > 1_000 ? 32 : 8;

function seeded(name) {
  let drawn = 0;
  return (below) => sha256(`${SEED} ${name} ${drawn++}`).readUInt32BE() % below;
}

async function runStories(agents, goOn) {
  const tell = async (n) => {
    const story = await agents.newAgent(`agent-${n}`);
    while (goOn()) await story();
  };
  await Promise.all(Array.from({ length: AGENTS }, (_, n) => tell(n)));
}

describe.skipIf(!hasPostgres)("two servers on one PostgreSQL", () => {
  test("keep every promise while they and their database fail", { timeout: 240_000 + APPROVALS * 300 }, async () => {
    const fleet = await startFleet(2);
    const agents = await startAgents(fleet, seeded("agents"));
    const random = seeded("faults");
    const { grants, answers } = agents.record;
    const done = {};
    let raging = true;

    async function rage() {
      const names = Object.keys(fleet.faults);
      // Each kind comes once, and then the quick ones more often than the slow.
      const later = [...names, ...Array(6).fill(["cutBeforeCommit", "cutAfterCommit"]).flat()];
      for (let n = 0; n < names.length || grants.size < APPROVALS; n++) {
        for (const goal = grants.size + 1 + APPROVALS / 100; grants.size < goal; ) await sleep(20);
        const name = names[n] ?? later[random(later.length)];
        await fleet.faults[name](random(2));
        done[name] = (done[name] ?? 0) + 1;
      }
      raging = false;
    }
    await Promise.all([rage(), runStories(agents, () => raging)]);

    expect(await findViolations(agents)).toEqual([]);
    expect(answers.filter(({ outcome, approval }) => outcome === "ALLOW" && approval).length).toBeGreaterThan(
      grants.size / 2,
    );
    for (const { url } of fleet.servers) {
      const made = await gqlAt(
        url,
        fleet.adminKey,
        'mutation { createApiKey(input: { subject: "after", permissions: [AUDIT] }) { secret } }',
      );
      expect(made.secret).toMatch(/^tl_/);
      expect((await fetch(new URL("/readyz", url))).status).toBe(200);
    }
    const replays = answers.filter(({ replayed }) => replayed).length;
    console.log({
      approvals: grants.size,
      answers: answers.length,
      replays,
      overBudget: answers.filter(({ reasons }) => reasons.some(({ code }) => code === "LIMIT_REACHED")).length,
      refusals: agents.record.errors,
      faults: done,
    });
  });

  test("are caught by the same check once their guards are broken", { timeout: 120_000 }, async () => {
    const fleet = await startFleet(2);
    // The database now forgets every spend, revocation, refund and mark.
    await fleet.query(`
      alter table spends drop constraint each_use_once;
      create function forget() returns trigger language plpgsql as 'begin return old; end';
      create trigger forget before update on approvals for each row when (old.status = 'APPROVED') execute function forget();
      create trigger forget before insert on tallies for each row execute function forget();
      create trigger forget before insert on marks for each row execute function forget()`);
    const agents = await startAgents(fleet, seeded("broken"));
    agents.record.answers.push({ id: "dec_never_stored", outcome: "DENY" });

    // Which stories are told depends on how the agents interleave, so they go on until each kind has had its chance.
    const all = ["late ALLOW", "lost", "overspent", "past budget", "unmarked"];
    let kinds = [];
    for (let goal = 40; goal <= 400 && kinds.length < all.length; goal += 40) {
      await runStories(agents, () => agents.record.grants.size < goal);
      kinds = [...new Set((await findViolations(agents)).map((violation) => violation.split(":")[0]))];
    }
    expect(kinds.sort()).toEqual(all);
  });
});
