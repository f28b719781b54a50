import { describe, expect, test, vi } from "vitest";
import { createClient, NotAllowedError, operationDigest } from "../../src/client/index.ts";
import { eventually, useAgentGate } from "../support/agent-gate.ts";

const newGate = useAgentGate();

const NOTE = { action: "agent.note", targets: ["todo"] };
const REFUND = { action: "payments.refund", targets: ["order/1"], params: { cents: 5 } };

async function setUp(options = {}) {
  const gate = await newGate();
  const client = createClient({ url: gate.proxy.url, key: gate.key, ...options });
  const session = await client.openSession(gate.owner);
  const approving = { onPending: ({ id }: any) => gate.approve(id) };
  return { ...gate, client, session, approving, fn: vi.fn((_permit: any) => "done") };
}

describe("guard", () => {
  test("runs what the policy allows and records it against the receipt", async () => {
    const { session, fn, proxy } = await setUp();
    const onRecordError = vi.fn();
    expect(await session.guard(NOTE, fn, { onRecordError })).toBe("done");
    expect(onRecordError).not.toHaveBeenCalled();
    expect(proxy.inputs("recordInvocation")).toMatchObject([
      { result: "SUCCEEDED", receiptId: fn.mock.calls[0][0].receipt.id, operationDigest: operationDigest(NOTE) },
    ]);
  });

  test("gives the link, waits without polling, and runs once after approval", async () => {
    const { session, fn, proxy, pending, approve, status } = await setUp();
    const onPending = vi.fn();
    const running = session.guard(REFUND, fn, { onPending });
    const { approval } = await pending();
    await eventually(() => expect(proxy.inputs("approvalChanged")).toHaveLength(1));
    expect(onPending.mock.calls).toMatchObject([[{ url: approval.url }, { outcome: "REQUIRE_APPROVAL" }]]);
    expect(fn).not.toHaveBeenCalled();
    await approve(approval.id);
    expect(await running).toBe("done");
    expect(fn).toHaveBeenCalledOnce();
    expect(proxy.inputs("authorize")).toHaveLength(2);
    expect(await status(approval.id)).toBe("CONSUMED");
  });

  test("does not run what the policy denies", async () => {
    const { session, fn } = await setUp();
    const refusal = session.guard({ action: "shell.exec", params: { command: "rm -rf /" } }, fn);
    await expect(refusal).rejects.toMatchObject({ name: "NotAllowedError", code: "DENIED" });
    expect(fn).not.toHaveBeenCalled();
  });

  test("passes on a rejection's comment, and does not ask again for a moved snapshot", async () => {
    const { session, fn, reject } = await setUp();
    let version = 0;
    const onPending = vi.fn(({ id }) => reject(id, "Too much"));
    const error = await session.guard({ ...REFUND, snapshot: () => version++ }, fn, { onPending }).catch((e) => e);
    expect(error).toBeInstanceOf(NotAllowedError);
    expect(error).toMatchObject({ code: "REJECTED", message: expect.stringContaining("Too much") });
    expect(onPending).toHaveBeenCalledOnce();
    expect(fn).not.toHaveBeenCalled();
  });

  test("leaves the request pending when the wait ends, for a later call to spend", async () => {
    const { session, fn, status, approve } = await setUp();
    const error = await session.guard(REFUND, fn, { waitMs: 50 }).catch((e) => e);
    expect(error).toMatchObject({ code: "PENDING", message: expect.stringContaining(error.approval.url) });
    expect(error.message).not.toMatch(/rejected|denied/i);
    expect(await status(error.approval.id)).toBe("PENDING");
    await approve(error.approval.id);
    await session.guard(REFUND, fn, { waitMs: 0 });
    expect(fn).toHaveBeenCalledOnce();
  });

  test("calls an expiry an expiry", async () => {
    const { session, fn, server } = await setUp();
    const onPending = vi.fn(() => server.advance(30 * 86_400));
    const error = await session.guard(REFUND, fn, { onPending }).catch((e) => e);
    expect(onPending).toHaveBeenCalledOnce();
    expect(error.code).toBe("EXPIRED");
    expect(error.message).not.toMatch(/rejected|denied/i);
    expect(fn).not.toHaveBeenCalled();
  });

  test("stops when the task is reworked during the wait", async () => {
    const { session, fn, admin, project } = await setUp();
    const rework = 'mutation($project: String!) { reworkTask(project: $project, task: "task", reason: "Redo") { id } }';
    const running = session.guard(REFUND, fn, { onPending: () => admin(rework, { project }) });
    await expect(running).rejects.toMatchObject({ code: "STALE" });
    expect(fn).not.toHaveBeenCalled();
  });

  test("takes the snapshot afresh after a wait, and asks again if it moved", async () => {
    const { session, fn, approve } = await setUp();
    let balance = 100;
    const seen: string[][] = [];
    await session.guard({ ...REFUND, snapshot: async () => ({ balance }) }, fn, {
      onPending({ id }, { reasons }) {
        seen.push(reasons.map(({ code }) => code));
        balance = 40;
        return approve(id);
      },
    });
    expect(seen).toEqual([
      expect.not.arrayContaining(["SNAPSHOT_CHANGED"]),
      expect.arrayContaining(["SNAPSHOT_CHANGED"]),
    ]);
    expect(fn.mock.calls).toMatchObject([[{ operation: { snapshot: { balance: 40 } } }]]);
  });

  test("lets one of several waiting calls spend one approval", async () => {
    const { session, fn, proxy, pending, approve, reject } = await setUp();
    const calls = Promise.allSettled([1, 2, 3].map(() => session.guard(REFUND, fn)));
    await eventually(() => expect(proxy.inputs("approvalChanged")).toHaveLength(3));
    await approve((await pending()).approval.id);
    await eventually(() => expect(proxy.inputs("approvalChanged")).toHaveLength(5));
    await reject((await pending()).approval.id);
    expect((await calls).map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected", "rejected"]);
    expect(fn).toHaveBeenCalledOnce();
  });

  test("rethrows fn's own error, records it, and does not try again", async () => {
    const { session, proxy, approving } = await setUp();
    const failure = new Error("Card declined");
    const fn = vi.fn(() => Promise.reject(failure));
    await expect(session.guard(REFUND, fn, approving)).rejects.toBe(failure);
    expect(fn).toHaveBeenCalledOnce();
    expect(proxy.inputs("recordInvocation")).toMatchObject([
      { result: "FAILED", evidence: { error: "Card declined" } },
    ]);
  });

  test.each(["before the call", "in the snapshot", "during the wait"])("stops on an abort %s", async (when) => {
    const { session, fn, proxy } = await setUp();
    const controller = new AbortController();
    const reason = new Error("Stop");
    const abort = () => controller.abort(reason);
    const stuck = () => new Promise(abort);
    if (when === "before the call") abort();
    proxy.spoil("approvalChanged", { before: async () => abort() });
    const operation = { ...REFUND, snapshot: when === "in the snapshot" ? stuck : null };
    await expect(session.guard(operation, fn, { signal: controller.signal })).rejects.toBe(reason);
    expect(fn).not.toHaveBeenCalled();
  });

  test("records an aborted run as UNKNOWN", async () => {
    const { session, proxy } = await setUp();
    const controller = new AbortController();
    const fn = ({ signal }: any) => {
      controller.abort();
      signal.throwIfAborted();
    };
    await expect(session.guard(NOTE, fn, { signal: controller.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "UNKNOWN" }]);
  });

  test.each([Number.NaN, 1n, new Date(0), new Map()])("refuses %s in params", async (cents) => {
    const { session, fn, proxy } = await setUp();
    await expect(session.guard({ ...NOTE, params: { cents } }, fn)).rejects.toMatchObject({
      code: "BAD_USER_INPUT",
      message: expect.stringContaining("operation.params.cents"),
    });
    expect(proxy.inputs("authorize")).toEqual([]);
  });
});

describe("requestApproval", () => {
  test("files one request however often it is called, and spends nothing", async () => {
    const { session, approve, status } = await setUp();
    expect(await session.requestApproval(NOTE)).toBeNull();
    const first: any = await session.requestApproval(REFUND);
    expect(await session.requestApproval(REFUND)).toEqual(first);
    await approve(first.id);
    expect(await session.requestApproval(REFUND)).toBeNull();
    expect(await status(first.id)).toBe("APPROVED");
  });

  test("records that nothing ran, and asks again, if an approval lands between its two calls", async () => {
    const { session, approve, proxy } = await setUp();
    const first: any = await session.requestApproval(REFUND);
    proxy.spoil("authorize", { before: () => approve(first.id) }, 1);
    const second: any = await session.requestApproval(REFUND);
    expect(second.id).not.toBe(first.id);
    expect(proxy.inputs("recordInvocation")).toMatchObject([{ result: "FAILED", evidence: { ran: false } }]);
  });
});

describe("on a bad network", () => {
  test("a lost ALLOW is fetched again under the same key, and the next call has another", async () => {
    const { session, fn, proxy, approve } = await setUp();
    await approve(((await session.requestApproval(REFUND)) as any).id);
    proxy.spoil("authorize", "lose", 2);
    await session.guard(REFUND, fn, { waitMs: 0 });
    expect(fn.mock.calls).toMatchObject([[{ decision: { replayed: true } }]]);
    await expect(session.guard(REFUND, fn, { waitMs: 0 })).rejects.toMatchObject({ code: "PENDING" });
    const keys = proxy.inputs("authorize").map((input) => input.idempotencyKey);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 1, 1, 4]);
  });

  test("a gate that hangs is an outage, not a refusal", async () => {
    const { proxy, key, owner } = await setUp();
    proxy.spoil("openSession", "hang");
    await expect(createClient({ url: proxy.url, key, timeoutMs: 300 }).openSession(owner)).rejects.toMatchObject({
      code: "UNAVAILABLE",
      message: expect.stringContaining("did not answer in time"),
    });
  });

  test("a wait survives a broken stream", async () => {
    const { session, fn, proxy, pending, approve } = await setUp();
    const running = session.guard(REFUND, fn);
    await eventually(() => expect(proxy.inputs("approvalChanged")).toHaveLength(1));
    proxy.spoil("approvalChanged", "cut", 2);
    proxy.cutConnections();
    await approve((await pending()).approval.id);
    expect(await running).toBe("done");
  });

  test("a failed recording is not fn's failure, and hides none either", async () => {
    const { session, fn, proxy } = await setUp({ retries: 1 });
    proxy.spoil("recordInvocation", "cut");
    const onRecordError = vi.fn();
    expect(await session.guard(NOTE, fn, { onRecordError })).toBe("done");
    await expect(session.guard(NOTE, () => Promise.reject("own"), { onRecordError })).rejects.toBe("own");
    expect(onRecordError.mock.calls).toMatchObject([[{ code: "UNAVAILABLE" }], [{ code: "UNAVAILABLE" }]]);
    expect(fn).toHaveBeenCalledOnce();
  });

  test("nor is a fault in report or in onRecordError", async () => {
    const { session, fn } = await setUp();
    const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const broken = () => {
      throw new Error("Broken");
    };
    expect(await session.guard(NOTE, fn, { report: broken, onRecordError: broken })).toBe("done");
    expect(warning).toHaveBeenCalledOnce();
    warning.mockRestore();
  });
});
