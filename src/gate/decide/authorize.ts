import { requirePermission } from "../../identity/access.ts";
import { draftOf } from "../../ledger/draft.ts";
import { unclaimed, type Wave, type Write } from "../../ledger/jobs.ts";
import { BATCH_JOBS } from "../../ledger/ledger.ts";
import { requestRow } from "../../ledger/projection.ts";
import { readEntry } from "../../ledger/read.ts";
import type { Approval } from "../../model/approval.ts";
import { digestOf } from "../../model/digest.ts";
import { ThroughlineError } from "../../model/errors.ts";
import type { Entry, Request, Spend } from "../../model/events.ts";
import { newId } from "../../model/ids.ts";
import { isSameKind, type Kind } from "../../model/kind.ts";
import { badInput, checkId, checkName, checkOptionalName } from "../../model/limits.ts";
import { type OperationInput, toOperation } from "../../model/operation.ts";
import type { Credential } from "../../model/principal.ts";
import type { Session } from "../../model/session.ts";
import { secondsAfter, timestamp } from "../../model/time.ts";
import { needsState, newMarks } from "../../policy/runtime/guarantees.ts";
import type { AuthorizeVerdict } from "../../policy/verdict.ts";
import type { Reads } from "../../store/reads.ts";
import { requireStillValid } from "../access/authenticate.ts";
import { type AccountInput, provePrincipal } from "../access/principal.ts";
import { kindsIn, remember } from "../approvals/remembered.ts";
import { causedBy, commitInWaveAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { outermostOf, setMarks } from "../marks/carry.ts";
import { toApproval } from "../records.ts";
import type { Hold } from "../shares.ts";
import { CLAIMS } from "./claims.ts";
import { type DecisionContent, decisionContent, decisionRecord } from "./decision-entry.ts";
import type { Call } from "./facts.ts";
import { enforced, type Judgement, judgeCall, judgeWithState } from "./judge.ts";
import { type Question, withCall } from "./read-call.ts";
import { MAX_REHEARSALS, OUTDATED } from "./rehearsal.ts";
import { sessionFor } from "./sessions.ts";
import { contentOf, rivalsOf, workOf } from "./state.ts";
import { PENDING } from "./state-queries.ts";
import { withinScope } from "./within-scope.ts";

export type CallInput = {
  sessionId: string;
  account?: AccountInput | null;
  operation: OperationInput;
  justification?: string | null;
  approvalId?: string | null;
  idempotencyKey?: string | null;
  answeredInTerminal?: boolean | null;
  provisional?: boolean | null;
};

export type Decision = {
  entry: Entry<"decision.made">;
  replayed: boolean;
  /** Set when the decision was made just now. One that was read back has its content in the database. */
  fresh?: { content: DecisionContent; session: Session | null; approval: Approval | undefined };
};

export async function authorize(gate: Gate, credential: Credential, input: CallInput): Promise<Decision> {
  const question = await toQuestion(gate, credential, input, true);
  const decision = await withCall(gate, question, (call, hold) =>
    decide(gate, call, input, hold, call.isCostly ? MAX_REHEARSALS : 0),
  );
  const { id, outcome, owner, principal } = decision.entry.decision;
  if (outcome === "ALLOW") gate.views.allowed.set(id, { owner, principal });
  return decision;
}

async function decide(gate: Gate, call: Call, input: CallInput, hold: Hold, rehearsals: number): Promise<Decision> {
  const { credential } = call;
  const view = gate.views.current();
  const now = gate.now();
  await requireStillValid(view, credential, now);
  const first = await judgeCall(gate, view, call, now);
  requireSnapshot(input, first);

  if (!needsState(first)) {
    const judgement = enforced(first);
    const decision = decisionRecord(call, judgement, judgement.verdict, judgement.policy, null);
    const content = decisionContent(call, judgement.input, judgement.verdict);
    const draft = draftOf(
      { type: "decision.made", decision, request: null, spend: null, ...causedBy(credential) },
      credential.caller,
      now,
      content,
    );
    // The ledger has turns of its own, which go by count.
    if (!call.isCostly) hold(0);
    const entry = await gate.ledger.append(draft, { basis: view.basis, retryKey: call.retryKey });
    if (entry) return { entry, replayed: false, fresh: { content, session: first.session, approval: undefined } };
  }

  const rehearsed =
    rehearsals > 0 ? await judgeWithState(unclaimed(gate.db), view, call, first, gate.now()) : undefined;
  const committed = commitInWaveAs<Decision>(gate, credential, async (wave, locked) => {
    const isCurrent = locked.adopts(view);
    if (rehearsed && !isCurrent) throw OUTDATED;
    const current = isCurrent ? first : await judgeCall(gate, locked, call, wave.now);
    const judgement = await judgeWithState(wave, locked, call, current, wave.now, rehearsed);
    requireSnapshot(input, judgement);
    const held = enforced(judgement);
    const write = await record(gate, wave, call, held);
    const { session } = held;
    const marks = newMarks(held);
    if (!session || marks.length === 0) return write;
    const { conversation } = await outermostOf(locked, session);
    return (append) => {
      const decided = write(append);
      const origins = marks.map((name) => ({ name, decision: decided.entry.decision.id }));
      setMarks(append, session, conversation, origins);
      return decided;
    };
  });
  return committed.catch((error: unknown) => {
    if (error !== OUTDATED) throw error;
    return decide(gate, call, input, hold, rehearsals - 1);
  });
}

/** Digests of files cost time and say what is on a person's disk, so a hook takes them only for a call that is stopped. */
function requireSnapshot({ provisional }: CallInput, { verdict }: Judgement): void {
  if (!provisional) return;
  const restsOnPerson = verdict.step.kind !== "allow" && verdict.step.kind !== "refuse";
  if (restsOnPerson || verdict.rulings.some(({ effect }) => effect !== "allow")) {
    throw new ThroughlineError(
      "SNAPSHOT_WANTED",
      "This call is not allowed outright. Ask again with its whole snapshot.",
    );
  }
}

export async function preview(gate: Gate, credential: Credential, input: CallInput): Promise<AuthorizeVerdict> {
  return withCall(gate, await toQuestion(gate, credential, input, false), async (call) => {
    const view = gate.views.current();
    const now = gate.now();
    const first = await judgeCall(gate, view, call, now);
    const { input: facts, verdict } = enforced(await judgeWithState(unclaimed(gate.db), view, call, first, now));
    return withinScope(credential, decisionContent(call, facts, verdict)).verdict;
  });
}

async function toQuestion(gate: Gate, credential: Credential, input: CallInput, records: boolean): Promise<Question> {
  requirePermission(credential, "ACT");
  const { identifierLength } = gate.limits;
  const sessionId = checkId("sessionId", input.sessionId, identifierLength);
  const approvalId = input.approvalId == null ? null : checkId("approvalId", input.approvalId, identifierLength);
  if (input.answeredInTerminal && approvalId === null)
    throw badInput("answeredInTerminal takes the request's approvalId.");
  const key = checkOptionalName("idempotencyKey", input.idempotencyKey, identifierLength);
  checkName("operation.action", input.operation.action, identifierLength);
  const operation = toOperation(input.operation);
  const project = async (): Promise<string | null> =>
    (await sessionFor(gate.views.current(), credential, sessionId))?.project ?? null;
  return {
    credential,
    principal: await provePrincipal(gate, credential, input.account, records ? { project } : null),
    sessionId,
    operation,
    approvalId,
    answeredInTerminal: input.answeredInTerminal === true,
    justification: input.justification ?? null,
    retryKey: key === null ? null : digestOf([sessionId, key]),
  };
}

async function record(gate: Gate, wave: Wave, call: Call, judgement: Judgement): Promise<Write<Decision>> {
  const { db, reads, now } = wave;
  const { caller } = call.credential;
  const { verdict, state, policy } = judgement;
  const { step } = verdict;
  const content = decisionContent(call, judgement.input, verdict);
  if (step.kind === "replay" && state?.pin) {
    const entry = await readEntry<"decision.made">(db, state.pin.index);
    return (append) => {
      append({ type: "decision.replayed", decision: entry.decision.id, policy }, caller, content);
      return { entry, replayed: true };
    };
  }

  let approval = state?.approvals.find(({ id }) => "approval" in step && id === step.approval);
  let spend: Spend | null = null;
  let request: Request | null = null;
  let writeRemembered: Write<void> | undefined;
  if (step.kind === "spend" && approval) {
    const use = approval.usesSpent + 1;
    const last = use >= approval.usesGranted;
    spend = { approval: approval.id, use, last, stales: await rivalsOf(reads, approval, now), retryKey: call.retryKey };
    const usesGranted = step.terminal ? 1 : approval.usesGranted;
    approval = { ...approval, usesGranted, usesSpent: use, status: last ? "CONSUMED" : "APPROVED" };
    if (step.terminal) {
      const given = {
        grantor: { caller, groups: [], commented: false },
        remembered: "TERMINAL" as const,
        policy,
        content: null,
      };
      writeRemembered = await remember(wave, approval, await kindsPrompted(reads, approval, content.verdict), given);
    }
  } else if (step.kind === "request") {
    await requireRoomInInbox(gate, wave, caller);
    const { replaces } = step;
    const terms = { ...step.terms, ...(step.terminal && { terminal: true as const }) };
    const work = workOf(judgement.session as Session, call.digests);
    const expiresAt = secondsAfter(now, terms.waitSeconds);
    request = { id: newId("apr"), work, digests: call.digests, terms, replaces, expiresAt };
  }
  const decision = decisionRecord(call, judgement, verdict, policy, request?.id ?? null);
  return (append) => {
    const entry = append({ type: "decision.made", decision, request, spend }, caller, content);
    writeRemembered?.(append);
    const requested = requestRow(entry);
    const fresh = { content, session: judgement.session, approval: requested ? toApproval(requested) : approval };
    return { entry, replayed: false, fresh };
  };
}

/** A yes remembers no more than the request showed, whatever the policy has become since. */
async function kindsPrompted(reads: Reads, approval: Approval, verdict: AuthorizeVerdict): Promise<Kind[]> {
  const asked = await contentOf<DecisionContent>(reads, approval);
  return kindsIn(verdict).filter((kind) => asked && kindsIn(asked.verdict).some((shown) => isSameKind(kind, shown)));
}

async function requireRoomInInbox({ limits }: Gate, { reads, claim, now }: Wave, caller: string): Promise<void> {
  const pending = (await reads.rows(PENDING, { caller, now: timestamp(now) }))[0]?.count ?? 0;
  // With room for a whole wave, one caller's requests need not take turns.
  if (pending + BATCH_JOBS > limits.pendingPerCaller) claim(CLAIMS.inbox(caller));
  if (pending < limits.pendingPerCaller) return;
  const message = `${caller} has ${pending} requests waiting for a person, which is the limit. Ask again once some are decided.`;
  throw new ThroughlineError("RATE_LIMITED", message, { retryAfterSeconds: 60 });
}
