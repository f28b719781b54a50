import { allows, requireCovers, requirePermission } from "../../identity/access.ts";
import { draftOf } from "../../ledger/draft.ts";
import { parseEntry } from "../../ledger/read.ts";
import type { InvocationRecord, InvocationResult } from "../../model/decision.ts";
import { digestOf } from "../../model/digest.ts";
import { conflict } from "../../model/errors.ts";
import type { Entry, Event, Retry } from "../../model/events.ts";
import { decisionIdOf, newId } from "../../model/ids.ts";
import type { Json } from "../../model/json.ts";
import { checkId, checkName, checkOptionalName } from "../../model/limits.ts";
import type { Credential, Principal } from "../../model/principal.ts";
import type { BindingInput } from "../../policy/input.ts";
import type { BindingVerdict } from "../../policy/verdict.ts";
import { redactAside } from "../../redact/aside.ts";
import type { Db } from "../../store/tables.ts";
import { requireStillValid } from "../access/authenticate.ts";
import { type AccountInput, provePrincipal } from "../access/principal.ts";
import { causedBy, commitAs } from "../commit.ts";
import type { Gate } from "../gate.ts";
import { entriesOf, findDecisions } from "../records.ts";
import type { View } from "../view.ts";
import { sessionFacts } from "./facts.ts";
import { sessionFor } from "./sessions.ts";

type OptionalField =
  "task" | "thread" | "sessionId" | "sessionlessReason" | "receiptId" | "operationDigest" | "idempotencyKey";

export type InvocationInput = Partial<Record<OptionalField, string | null>> & {
  project: string;
  agent: string;
  name: string;
  result: InvocationResult;
  account?: AccountInput | null;
  evidence?: Json;
};

export type InvocationContent = { input: BindingInput; verdict: BindingVerdict; evidence: Json };

type Claim = BindingInput["claim"];

type Bound = { input: BindingInput; verdict: BindingVerdict; policy: string };

export async function recordInvocation(
  gate: Gate,
  credential: Credential,
  input: InvocationInput,
): Promise<Entry<"invocation.recorded">> {
  requirePermission(credential, "ACT");
  const { identifierLength } = gate.limits;
  const id = (field: OptionalField): string | null =>
    input[field] == null ? null : checkId(field, input[field], identifierLength);
  const claim: Claim = {
    project: checkName("project", input.project, identifierLength),
    agent: checkName("agent", input.agent, identifierLength),
    task: id("task"),
    thread: id("thread"),
    sessionId: id("sessionId"),
    receiptId: id("receiptId"),
    sessionlessReason: (await redactAside(input.sessionlessReason ?? null)).value,
  };
  const ran = {
    name: checkName("name", input.name, identifierLength),
    result: input.result,
    operation: id("operationDigest"),
  };
  const key = checkOptionalName("idempotencyKey", input.idempotencyKey, identifierLength);
  requireCovers(credential, { project: claim.project, agent: claim.agent });
  const principal = await provePrincipal(gate, credential, input.account, { project: () => claim.project });
  const evidence = (await redactAside(input.evidence ?? null)).value;
  // Free text stays out of this digest, which is unsalted and outlives an erasure.
  const repeated = { ...claim, ...ran, principal, sessionlessReason: null };
  const retry = key === null ? null : { key: digestOf([credential.caller, key]), input: digestOf(repeated) };

  const eventOf = (bound: Bound): Event<"invocation.recorded"> => ({
    type: "invocation.recorded",
    invocation: { ...ran, ...recordOf(bound), id: newId("inv") },
    retry,
    ...causedBy(credential),
  });
  const contentOf = ({ input, verdict }: Bound): InvocationContent => ({ input, verdict, evidence });

  // A receipt never changes, so only a retry or a change to a cached record needs a turn under the lock.
  const view = gate.views.current();
  const asked = gate.now();
  await requireStillValid(view, credential, asked);
  const early = await bind(gate, gate.db, view, credential, principal, claim, asked);
  const draft = draftOf(eventOf(early), credential.caller, asked, contentOf(early));
  const entry = await gate.ledger.append(draft, { basis: view.basis, retryKey: retry?.key ?? null });
  if (entry) return entry;

  return commitAs(gate, credential, async ({ db, now, append }, locked) => {
    const earlier = retry && (await findRetried(db, retry));
    if (earlier) return earlier;
    const bound = await bind(gate, db, locked, credential, principal, claim, now);
    return append(eventOf(bound), credential.caller, contentOf(bound));
  });
}

async function bind(
  gate: Gate,
  db: Db,
  view: View,
  credential: Credential,
  principal: Principal,
  claim: Claim,
  now: number,
): Promise<Bound> {
  const session = await sessionFor(view, credential, claim.sessionId);
  if (session?.principal.caller === credential.caller) requireCovers(credential, { role: session.role });
  const receipt = await receiptFacts(gate, db, credential, claim.receiptId);
  const input = { now, principal, claim, session: session && sessionFacts(session), receipt };
  const policy = await view.policy();
  return { input, verdict: await policy.binding(input), policy: policy.revision };
}

async function receiptFacts(
  { views }: Gate,
  db: Db,
  credential: Credential,
  receiptId: string | null,
): Promise<BindingInput["receipt"]> {
  const decisionId = receiptId && decisionIdOf(receiptId);
  if (!decisionId) return null;
  const allowed =
    views.allowed.get(decisionId) ??
    (await findDecisions(db, [decisionId])).find(({ decision }) => decision.outcome === "ALLOW")?.decision;
  if (!allowed?.owner || !allows(credential.projects, allowed.owner.project)) return null;
  return { ...allowed.owner, principal: allowed.principal };
}

function recordOf({ input, verdict, policy }: Bound): Omit<InvocationRecord, "id" | "name" | "result" | "operation"> {
  const { project, agent, task, thread, sessionId, receiptId } = input.claim;
  const session = verdict.binding === "VERIFIED" ? input.session : null;
  return {
    ...{ project, agent, task, thread, policy },
    role: session?.role ?? null,
    principal: input.principal,
    binding: verdict.binding,
    codes: [...new Set(verdict.reasons.map(({ code }) => code))],
    claimedSession: sessionId,
    claimedReceipt: receiptId,
    session: session?.id ?? null,
    receipt: session && input.receipt && verdict.linksReceipt ? receiptId : null,
  };
}

async function findRetried(db: Db, retry: Retry): Promise<Entry<"invocation.recorded"> | null> {
  const row = await entriesOf(db, "invocations").where("retry_key", "=", retry.key).executeTakeFirst();
  const entry = row ? parseEntry<"invocation.recorded">(row) : null;
  if (entry && entry.retry?.input !== retry.input) {
    throw conflict("This idempotencyKey recorded another invocation. Make a new key for each.");
  }
  return entry;
}
