// All that goes over a call's text. It is done once, within the caller's share of the server and never under the lock.
import { requireCovers } from "../../identity/access.ts";
import { digestsOf, type Operation } from "../../model/operation.ts";
import { COSTLY, weightOf } from "../../policy/runtime/weight.ts";
import { lengthOf, redactAside } from "../../redact/aside.ts";
import type { Gate } from "../gate.ts";
import type { Hold } from "../shares.ts";
import { ancestorsOf, type Call, type Kept, partFacts } from "./facts.ts";
import { hookFilesAtRisk, pathsAtRisk } from "./protected-paths.ts";
import { sessionFor } from "./sessions.ts";

export type Question = Omit<Call, "digests" | "read" | "atRisk" | "kept" | "isCostly"> & {
  justification: string | null;
};

/** An ordinary part takes about a tenth of a millisecond. */
const WEIGHT_A_MILLISECOND = 10;

/** Reads the call in its caller's turn, and holds its weight while `judge` runs. It uses only what a session never changes. */
export async function withCall<Result>(
  gate: Gate,
  question: Question,
  judge: (call: Call, hold: Hold) => Promise<Result>,
): Promise<Result> {
  const { credential, principal, sessionId, operation, approvalId, answeredInTerminal, retryKey, justification } =
    question;
  const view = gate.views.current();
  const session = await sessionFor(view, credential, sessionId);
  if (session) requireCovers(credential, session);
  const ancestors = session?.parent ? await ancestorsOf(view, session) : [];

  return gate.shares.calls.run(credential.caller, 1, async (hold) => {
    const started = performance.now();
    const digests = digestsOf(operation);
    const read = partFacts(operation, session, ancestors);
    const reading = { operation, parts: read.parts, workspace: session?.contract.workspace ?? null };
    const declared = [session, ...ancestors].flatMap((each) => each?.protectedPaths ?? []);
    const atRisk = { paths: pathsAtRisk(declared, reading), ...hookFilesAtRisk(declared, reading) };
    const keeping = keptOf(operation, justification, (redacted) => partFacts(redacted, session, ancestors));
    const weight = weightOf(read, lengthOf(operation) + lengthOf(justification));
    hold(Math.max(weight, Math.ceil((performance.now() - started) * WEIGHT_A_MILLISECOND)));
    const [kept, isCostly] = [await keeping, weight > COSTLY];
    // Spelt out, since a spread that more fields follow is slow.
    return judge(
      {
        credential,
        principal,
        sessionId,
        operation,
        approvalId,
        answeredInTerminal,
        retryKey,
        digests,
        read,
        atRisk,
        kept,
        isCostly,
      },
      hold,
    );
  });
}

/** Short text is all done before this returns, so that its time is counted. */
async function keptOf(
  { action, targets, params, snapshot }: Operation,
  said: string | null,
  readAgain: (operation: Operation) => Call["read"],
): Promise<Kept> {
  const [pending, saying] = [redactAside({ targets, params, snapshot }), redactAside(said)];
  const [{ value, secrets }, { value: justification }] =
    pending instanceof Promise || saying instanceof Promise ? await Promise.all([pending, saying]) : [pending, saying];
  const operation = { action, targets: value.targets, params: value.params, snapshot: value.snapshot };
  return { operation, justification, redaction: secrets.length > 0 ? { secrets, read: readAgain(operation) } : null };
}
