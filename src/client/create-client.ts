import { ThroughlineError } from "../model/errors.ts";
import type { AccountSource } from "./account.ts";
import { type AskOptions, ask, type Evidence, foresee, type IntentSource, record, requestApproval } from "./ask.ts";
import { agentConnection } from "./connection.ts";
import { type GuardOptions, guard, type Permit } from "./guard.ts";
import { findSession } from "./open-session.ts";
import type { Route } from "./route.ts";
import type { ApprovalStatus, OpenSessionInput } from "./schema.generated.ts";
import { type Gate, openLine, resuming, type SessionLine } from "./session-line.ts";
import type { Approval, Decision, Invocation, Preview, Session } from "./types.ts";
import { findApproval, type WaitOptions, waitForApproval } from "./wait-for-approval.ts";

export type ClientOptions = {
  /** THROUGHLINE_URL by default, else http://127.0.0.1:4000/graphql. */
  url?: string | undefined;
  /** A credential that may ACT. THROUGHLINE_KEY by default. */
  key?: string | undefined;
  /** In place of HTTPS_PROXY and NO_PROXY. `{}` goes directly. */
  route?: Route | undefined;
  account?: AccountSource;
  /** For each call to the gate, with its retries. 10 seconds by default. */
  timeoutMs?: number | undefined;
  /** How often to try a call again when the gate is unavailable or busy. 3 by default. */
  retries?: number | undefined;
};

export type SessionInput = Omit<OpenSessionInput, "account">;

/** What is left out is the parent's, and so are the contract's workspace and host. */
export type SubAgentInput = Pick<SessionInput, "agent"> & Partial<Omit<SessionInput, "project" | "parent">>;

type Abortable = { signal?: AbortSignal | undefined };

export type Client = {
  openSession(input: SessionInput, options?: Abortable): Promise<AgentSession>;
  /** Opens a session that continues this one, with its owner, conversation and contract unless `changes` names others. */
  resumeSession(
    id: string,
    changes?: Partial<Omit<SessionInput, "resumes">>,
    options?: Abortable,
  ): Promise<AgentSession>;
  findApproval(id: string, options?: Abortable): Promise<Approval | null>;
  /** Resolves once the request has left PENDING, or with PENDING when `waitMs` is over. Spends nothing. */
  waitForApproval(id: string, options?: WaitOptions): Promise<ApprovalStatus>;
};

export type AgentSession = {
  /** The id to save for `resumeSession`. It changes when the account does. */
  readonly id: string;
  readonly current: Session;
  /** Asks, waits for a person if need be, runs `fn` only on ALLOW and at most once, and records the result. */
  guard<Value>(
    operation: IntentSource,
    fn: (permit: Permit) => Value | Promise<Value>,
    options?: GuardOptions<Value>,
  ): Promise<Value>;
  /** The request that a person must answer first, filed if need be. Null when `guard` would not have to wait. */
  requestApproval(operation: IntentSource, options?: AskOptions): Promise<Approval | null>;
  /** What `authorize` would answer now. It records, spends and permits nothing. */
  preview(operation: IntentSource, options?: AskOptions): Promise<Preview>;
  /** Asks once and does not wait. An ALLOW that rests on an approval spends it. */
  authorize(operation: IntentSource, options?: AskOptions): Promise<Decision>;
  record(evidence: Evidence): Promise<Invocation>;
  openSubAgent(input: SubAgentInput, options?: Abortable): Promise<AgentSession>;
  /** Pending requests and unspent approvals outlive it. */
  close(): Promise<void>;
};

export function createClient({ url, key, route, account, timeoutMs, retries }: ClientOptions = {}): Client {
  const connection = agentConnection({ url, key, route });
  const limits = { timeoutMs, retries };
  const gate: Gate = { connection, account, limits };
  return {
    openSession: async (input, { signal } = {}) => sessionOn(await openLine(gate, input, signal)),
    async resumeSession(id, changes = {}, { signal } = {}) {
      const earlier = await findSession(connection, id, { ...limits, signal });
      if (earlier == null) throw new ThroughlineError("NOT_FOUND", `There is no session ${id} that this key may read.`);
      return sessionOn(await openLine(gate, { ...resuming(earlier), ...given(changes) }, signal));
    },
    findApproval: (id, { signal } = {}) => findApproval(connection, id, { ...limits, signal }),
    waitForApproval: (id, options) => waitForApproval(connection, id, options),
  };
}

function sessionOn(line: SessionLine): AgentSession {
  return {
    get id(): string {
      return line.latest().id;
    },
    get current(): Session {
      return line.latest();
    },
    guard: (operation, fn, options) => guard(line, operation, fn, options),
    requestApproval: (operation, options) => requestApproval(line, operation, options),
    preview: (operation, options) => foresee(line, operation, options),
    authorize: async (operation, options) => (await ask(line, operation, options)).decision,
    record: async (evidence) => record(line, await line.seat(), evidence),
    async openSubAgent(input, { signal } = {}) {
      const { id: parent, project, role, task, thread, conversation, contract } = (await line.seat(signal)).session;
      const child = {
        ...{ role, task, thread, conversation },
        ...given(input),
        contract: { workspace: contract.workspace, host: contract.host, ...given(input.contract ?? {}) },
      };
      return sessionOn(await openLine(line.gate, { ...child, project, parent }, signal));
    },
    close: line.close,
  };
}

/** A field that is undefined must not hide the value that it would have inherited. */
function given<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}
