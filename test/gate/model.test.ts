// Random sequences of calls against a real server, beside a model of the rules that shares no code with it.
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { codes, newProject, PUSH } from "../support/project.ts";
import { startTestServer } from "../support/server.ts";

/** Time passes in steps of an hour, and every lifetime ends between two, so that real time never matters. */
const HOUR = 3_600;
const WAIT = 2.5 * HOUR;
const VALID = 1.5 * HOUR;

const ENDED = {
  CONSUMED: "APPROVAL_ALREADY_CONSUMED",
  EXPIRED: "APPROVAL_EXPIRED",
  REVOKED: "APPROVAL_REVOKED",
  STALE: "APPROVAL_STALE",
  REJECTED: "APPROVAL_REJECTED",
};

let server: Awaited<ReturnType<typeof startTestServer>>;
beforeAll(async () => {
  server = await startTestServer({ settings: { approvals: { defaults: { waitSeconds: WAIT, validSeconds: VALID } } } });
});
afterAll(() => server?.stop());

const mostly = (usual, rare) => fc.constantFrom(usual, usual, usual, rare);
/** Counts back from the newest. */
const which = fc.constantFrom(0, 0, 0, 1, 2);
const step = (weight, verb, fields = {}) => ({ weight, arbitrary: fc.record({ verb: fc.constant(verb), ...fields }) });

const STEP = fc.oneof(
  step(1, "open", { task: mostly("task-1", "task-2") }),
  step(1, "resume"),
  step(2, "switchAccount"),
  step(7, "ask", { target: mostly("origin/a", "origin/b"), commit: mostly(1, 2) }),
  step(6, "approve", { which, uses: mostly(1, 2), widen: mostly(false, true) }),
  step(4, "spend", { which }),
  step(1, "reject", { which }),
  step(1, "revoke", { which }),
  step(1, "rework"),
  step(2, "wait", { hours: fc.constantFrom(1, 2, 3) }),
);

async function startWorld(seen) {
  const project = await newProject(server);
  /** Newest first. */
  const approvals = [];
  const receipts = new Set();
  let now = 0;
  let current: { task: string; account: string; session: Awaited<ReturnType<typeof project.open>> };

  const statusOf = ({ status, until }) =>
    ["PENDING", "APPROVED"].includes(status) && now > until ? "EXPIRED" : status;
  const isLive = (approval) => ["PENDING", "APPROVED"].includes(statusOf(approval));
  const sameWork = (a, b) => a.task === b.task && a.target === b.target;
  const differences = (approval, call) => [
    ...(approval.task === call.task ? [] : ["TASK_MISMATCH"]),
    ...(approval.target === call.target ? [] : ["TARGET_CHANGED"]),
    ...(approval.commit === call.commit ? [] : ["SNAPSHOT_CHANGED"]),
    ...(approval.account === call.account || approval.widened ? [] : ["PRINCIPAL_CHANGED"]),
  ];
  const fits = (approval, call, status) => statusOf(approval) === status && differences(approval, call).length === 0;
  const staleRivals = (winner) => {
    for (const rival of approvals)
      if (rival !== winner && sameWork(rival, winner) && isLive(rival)) rival.status = "STALE";
  };

  async function enter(task, account, resumes?) {
    const session = await project.open({ task, resumes, account: { provider: "anthropic", id: account } });
    current = { task, account, session };
  }

  async function authorize(call, approvalId?) {
    const operation = { ...PUSH, targets: [call.target], snapshot: call.commit };
    const decision = await current.session.authorize({ operation, approvalId });
    for (const code of codes(decision)) seen.add(`${decision.outcome} ${code}`);
    return decision;
  }

  function expectSpent(decision, approval) {
    expect(decision).toMatchObject({
      outcome: "ALLOW",
      receipt: {
        approval: { id: approval.id },
        session: { id: current.session.id },
        principal: { account: { id: current.account } },
      },
      continuity: { principal: { status: approval.account === current.account ? "HOLDS" : "BROKEN" } },
    });
    expect(receipts).not.toContain(decision.receipt.id);
    receipts.add(decision.receipt.id);
    if (++approval.spent === approval.uses) approval.status = "CONSUMED";
    staleRivals(approval);
  }

  /** A vote works on a live approval of the right status, is harmless when repeated, and is otherwise a conflict. */
  async function vote(approval, from, to, send, effect?) {
    if (!approval) return;
    const before = statusOf(approval);
    const answer = await send(approval.id).catch(({ code }) => ({ status: code }));
    expect(answer.status).toBe([...from, to].includes(before) ? to : "CONFLICT");
    if (!from.includes(before)) return;
    approval.status = to;
    effect?.(approval);
  }

  const verbs = {
    open: ({ task }) => enter(task, current.account),
    resume: () => enter(current.task, current.account, current.session.id),
    switchAccount: () => enter(current.task, current.account === "a" ? "b" : "a", current.session.id),

    async ask({ target, commit }) {
      const call = { task: current.task, account: current.account, target, commit };
      const work = approvals.filter((approval) => sameWork(approval, call));
      const usable = work.find((approval) => fits(approval, call, "APPROVED"));
      const rejection = work.find((each) => each.status === "REJECTED" && now < each.until && each.commit === commit);
      const pending = work.find((approval) => fits(approval, call, "PENDING"));
      const decision = await authorize(call);
      if (usable) return expectSpent(decision, usable);
      expect(decision.outcome).toBe(rejection ? "DENY" : "REQUIRE_APPROVAL");
      if (rejection ?? pending) return expect(decision.approval.id).toBe((rejection ?? pending).id);

      const replaced =
        work.find((each) => statusOf(each) === "APPROVED") ?? work.find((each) => !isLive(each)) ?? work[0];
      expect(approvals.map(({ id }) => id)).not.toContain(decision.approval.id);
      expect(decision.approval.replaces?.id).toBe(replaced?.id);
      if (replaced) expect(codes(decision)).toEqual(expect.arrayContaining(differences(replaced, call)));
      approvals.unshift({ ...call, id: decision.approval.id, status: "PENDING", until: now + WAIT, spent: 0 });
    },

    async spend({ which }) {
      const approval = approvals[which];
      if (!approval) return;
      const call = { ...approval, task: current.task, account: current.account };
      const decision = await authorize(call, approval.id);
      if (fits(approval, call, "APPROVED")) return expectSpent(decision, approval);
      const expected = fits(approval, call, "PENDING")
        ? ["REQUIRE_APPROVAL", ["APPROVAL_PENDING"]]
        : ["DENY", [...differences(approval, call), ENDED[statusOf(approval)] ?? []].flat().sort()];
      expect([decision.outcome, codes(decision)]).toEqual(expected);
    },

    approve({ which, uses, widen }) {
      const accounts = widen ? ["a", "b"].map((id) => ({ provider: "anthropic", id })) : [];
      const send = (id) => project.approve(id, { uses, accounts });
      return vote(approvals[which], ["PENDING"], "APPROVED", send, (approval) => {
        Object.assign(approval, { uses, widened: widen, until: now + VALID });
        staleRivals(approval);
      });
    },
    reject: ({ which }) =>
      vote(approvals[which], ["PENDING"], "REJECTED", project.reject, (approval) => {
        approval.until = now + WAIT;
      }),
    revoke: ({ which }) => vote(approvals[which], ["PENDING", "APPROVED"], "REVOKED", project.revoke),

    async rework() {
      await project.rework(current.task);
      for (const approval of approvals.filter(({ task }) => task === current.task)) {
        if (isLive(approval)) approval.status = "STALE";
        if (approval.status === "REJECTED") approval.until = now;
      }
    },

    wait({ hours }) {
      now += hours * HOUR;
      server.advance(hours * HOUR);
    },
  };

  async function checkInvariants() {
    const { nodes } = await server.gql(
      project.approverKey,
      "{ approvals { nodes { id status usesSpent usesGranted } } }",
    );
    expect(nodes).toEqual(
      approvals.map((each) => ({
        id: each.id,
        status: statusOf(each),
        usesSpent: each.spent,
        usesGranted: each.uses ?? 0,
      })),
    );
    const usable = approvals.filter((_, position) => nodes[position].status === "APPROVED");
    expect(new Set(usable.map(({ task, target }) => task + target)).size, "usable approvals of one work").toBe(
      usable.length,
    );
    expect(nodes.reduce((sum, { usesSpent }) => sum + usesSpent, 0)).toBe(receipts.size);
  }

  await enter("task-1", "a");
  return { verbs, checkInvariants };
}

test("the gate agrees with the model after every step", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(fc.array(STEP, { minLength: 1, maxLength: 45, size: "max" }), async (steps) => {
    const { verbs, checkInvariants } = await startWorld(seen);
    for (const each of steps) {
      await verbs[each.verb](each);
      await checkInvariants();
    }
  });
  await fc.assert(property, {
    seed: Number(process.env.MODEL_SEED ?? 7),
    numRuns: Number(process.env.MODEL_RUNS ?? 40),
  });

  // The sequences must have reached every row of the table of approvals, or the test proves little.
  const refusals = [...Object.values(ENDED), "PRINCIPAL_CHANGED"];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...["APPROVAL_GRANTED", "ACCOUNT_COVERED"].map((code) => `ALLOW ${code}`),
      ...refusals.map((code) => `DENY ${code}`),
      ...refusals.filter((code) => code !== "APPROVAL_REJECTED").map((code) => `REQUIRE_APPROVAL ${code}`),
      ...["APPROVAL_PENDING", "SNAPSHOT_CHANGED", "TARGET_CHANGED"].map((code) => `REQUIRE_APPROVAL ${code}`),
    ]),
  );
}, 600_000);
