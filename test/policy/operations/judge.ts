import opa from "@open-policy-agent/opa-wasm";
import { type OperationInput, toOperation } from "../../../src/model/operation.ts";
import { builtInModule } from "../../../src/policy/runtime/built-in.ts";
import { ENTRY_POINTS } from "../../../src/policy/runtime/entry-points.ts";
import { resolveSettings } from "../../../src/policy/settings.ts";
import { partsOf } from "../../../src/shell/parts.ts";

export const WORKSPACE = "/home/dev/shop";

export type Setup = { workspace?: string | null; role?: string; protectedPaths?: string[]; grants?: string[][] };

const module = new WebAssembly.Module(builtInModule() as Uint8Array<ArrayBuffer>);

export function shell(command: string, cwd?: string): OperationInput {
  return { action: "shell.exec", params: cwd === undefined ? { command } : { command, cwd } };
}

export function inputFor(given: OperationInput, setup: Setup = {}) {
  const { workspace = WORKSPACE, role = "developer", protectedPaths = ["/srv/gate"] } = setup;
  const operation = toOperation(given);
  const principal = { caller: "key:host", account: null };
  const owner = { project: "shop", agent: "dev-1", role, task: "task-1", thread: "thread-1" };
  const contract = { workspace, host: null, tools: null, goalDigest: null };
  const now = 1_800_000_000_000;
  const session = { id: "s1", ...owner, conversation: "c1", principal, contract, delegation: [], closed: false };
  const granted = { session, grantor: { caller: "key:ann", groups: [] }, grantedAt: now - 1000, expiresAt: now + 1000 };
  return {
    now,
    server: { protectedPaths, ports: [4000] },
    principal,
    sessionId: "s1",
    session,
    resumed: null,
    ancestors: [],
    operation,
    digests: { operation: "o", fingerprint: "f", targets: "t", snapshot: "s" },
    parts: partsOf(operation, { workspace }),
    approvalId: null,
    freezes: [],
    approvals: [],
    standingGrants: (setup.grants ?? []).map(([action, ...targets], at) => ({
      id: `g${at}`,
      action,
      targets,
      ...granted,
    })),
    retry: null,
    history: {},
  };
}

/** The committed module, with a team's `operations` laid over the built-in settings. */
export function judgeWith(operations: object = {}) {
  const policy = opa.loadPolicySync(module, 64);
  policy.setData({ settings: resolveSettings({ operations }, "The test's settings") });
  return (operation: OperationInput | string, setup?: Setup) => {
    const input = inputFor(typeof operation === "string" ? shell(operation) : operation, setup);
    const [{ result }] = policy.evaluate(input, ENTRY_POINTS.authorize);
    const rulings: { effect: string; rule: string; message: string }[] = result.rulings;
    const effect = { ALLOW: "allow", REQUIRE_APPROVAL: "ask", DENY: "deny" }[result.outcome as string];
    return { effect, rulings, messages: rulings.filter((each) => each.effect === effect).map((each) => each.message) };
  };
}
