// Each thing is one row: a decision with the first run on its receipt, or a run that no listed decision accounts for.
import { receiptIdOf } from "../../../model/ids.ts";
import { isSamePerson, nameOf } from "../../../model/person.ts";
import { accountName, type Principal } from "../../../model/principal.ts";
import type { Callout, ReportRow } from "../../../model/report.ts";
import { authorityOf, type Reading } from "./authority.ts";
import { basisOf } from "./consequence.ts";
import type { Decided, Run } from "./links.ts";

export function decisionRow(entry: Decided, reading: Reading): ReportRow | null {
  const { index, at, decision, request, spend } = entry;
  const found = basisOf(entry);
  if (found === null || (request && reading.links.isSpent(request.id))) return null;
  const { basis, approvers, terms } = authorityOf(entry, found, reading);
  const asked = spend && reading.links.request(spend.approval);
  const askers = [decision.principal, ...(asked ? [asked.decision.principal] : [])];
  const receipt = decision.outcome === "ALLOW" ? receiptIdOf(decision.id) : null;
  const run = receipt === null ? undefined : reading.links.firstRun(receipt);
  const ran = run ? compared(run, entry) : receipt ? "NOT_REPORTED" : "NO";
  const { project = null, task = null, agent = null } = decision.owner ?? {};
  return {
    ...{ kind: "row", index, at, id: decision.id, project, task, agent },
    ...whoOf(decision.principal),
    operation: reading.operation(entry),
    justification: (asked && reading.comment(asked)) || reading.comment(entry),
    ...{ basis, approvers: [...new Set(approvers.map(nameOf))], terms, receipt, ran },
    invocation: run?.invocation.id ?? null,
    result: run?.invocation.result ?? null,
    callouts: calledOut({
      SELF_APPROVAL: approvers.some((approver) => askers.some((asker) => isSamePerson(approver, asker))),
      ANSWERED_IN_TERMINAL: decision.terminal === true,
      OPERATION_MISMATCH: ran === "SOMETHING_ELSE",
      NO_RESULT: ran === "NOT_REPORTED",
    }),
  };
}

/** `isListed` says whether a decision has a row of its own in this report. */
export function runRow(entry: Run, reading: Reading, isListed: (decided: Decided) => boolean): ReportRow | null {
  const { id, project, task, agent, principal, name, result, receipt, binding, codes } = entry.invocation;
  const decided = receipt === null ? undefined : reading.links.decision(receipt);
  if (receipt !== null && !decided) reading.lacks(entry, `the decision behind ${receipt}`);
  const ran = decided ? compared(entry, decided) : "YES";
  const isReuse = receipt !== null && reading.links.firstRun(receipt)?.index !== entry.index;
  if (receipt !== null && !isReuse && (ran !== "SOMETHING_ELSE" || (decided && isListed(decided)))) return null;
  const claim = {
    VERIFIED: "It ran in its own session.",
    INVALID_CLAIM: `Its claim to a session is false: ${codes.join(", ")}.`,
    NOT_APPLICABLE: "It is a system action, with no session.",
  }[binding];
  const allowed = decided && `Its receipt was given at ${reading.time(decided.at)} for: ${reading.operation(decided)}`;
  return {
    ...{ kind: "row", index: entry.index, at: entry.at, id, project, task, agent },
    ...whoOf(principal),
    ...{ operation: name, justification: null, basis: "NONE", approvers: [], terms: [allowed ?? claim] },
    ...{ receipt, ran, invocation: id, result },
    callouts: calledOut({
      NO_RECEIPT: receipt === null,
      OPERATION_MISMATCH: ran === "SOMETHING_ELSE",
      RECEIPT_REUSED: isReuse,
    }),
  };
}

function compared({ invocation }: Run, { decision }: Decided): ReportRow["ran"] {
  if (invocation.operation === null) return "UNCOMPARED";
  return invocation.operation === decision.operation ? "YES" : "SOMETHING_ELSE";
}

function whoOf({ caller, person, account }: Principal): Pick<ReportRow, "caller" | "person" | "account"> {
  return { caller, person: person ?? null, account: account && `${accountName(account)} (${account.assurance})` };
}

function calledOut(tests: Partial<Record<Callout, boolean>>): Callout[] {
  return (Object.keys(tests) as Callout[]).filter((callout) => tests[callout]);
}
