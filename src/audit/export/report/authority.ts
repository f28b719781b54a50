// Who stood behind a decision, and on what terms.
import type { Terms, Voter } from "../../../model/approval.ts";
import type { Entry } from "../../../model/events.ts";
import { nameOf } from "../../../model/person.ts";
import { accountName } from "../../../model/principal.ts";
import type { Basis } from "../../../model/report.ts";
import { budgetsOf } from "./consequence.ts";
import { endingOf } from "./ending.ts";
import { type Decided, type Links, ofType, type Voted } from "./links.ts";

/** What it takes to put entries into words for one reader. */
export type Reading = {
  links: Links;
  time(at: string): string;
  /** An entry's comment or justification. Null if it has none. */
  comment(entry: Entry): string | null;
  operation(entry: Decided): string;
  mayRead(entry: Entry): boolean;
  /** Notes that an entry names a record to which the database does not lead. */
  lacks(entry: Entry, what: string): void;
};

export type Authority = { basis: Basis; approvers: Voter[]; terms: string[] };

const VERBS = { "approval.voted": "approved", "approval.rejected": "rejected it", "approval.revoked": "revoked it" };

export function authorityOf(entry: Decided, basis: Basis, reading: Reading): Authority {
  const { decision, request, spend } = entry;
  const budgets = decision.outcome === "ALLOW" ? budgetsOf(decision) : [];
  const taken = budgets.map(([name, amount]) => `Took ${amount} of the budget ${name}.`);
  const approval = request?.id ?? spend?.approval;
  const given = approval ? byApproval(entry, approval, reading) : byGrants(entry, reading);
  if (given) return { basis, ...given, terms: [...given.terms, ...taken] };
  const rules = decision.rules.length > 0 ? `Rules: ${decision.rules.join(", ")}. ` : "";
  const why = [
    ...(basis === "DENIED" ? [`Reasons: ${decision.codes.join(", ")}.`] : []),
    ...(decision.observed ? [`The policy would have ${decision.observed === "DENY" ? "denied it" : "asked"}.`] : []),
  ];
  const policy = `${rules}Policy ${decision.policy.replace("sha256:", "").slice(0, 12)}.`;
  return { basis, approvers: [], terms: [...why, ...taken, policy] };
}

function byApproval(entry: Decided, id: string, reading: Reading): Omit<Authority, "basis"> {
  const { decision, spend } = entry;
  const asked = reading.links.request(id);
  const votes = reading.links.votes(id).filter(({ index }) => !spend || index < entry.index);
  const approving = ofType(votes, "approval.voted");
  const last = approving.findLast(({ grant }) => grant !== null);
  const required = approving.at(-1)?.terms ?? asked?.request?.terms;
  if (!asked) reading.lacks(entry, `the request ${id}`);
  if (spend && !decision.terminal && (!last || approving.length < last.terms.approvers))
    reading.lacks(entry, `a vote on ${id}`);

  const terms = [
    ...(asked && spend ? [askedText(asked, entry, reading)] : []),
    ...votes.map((vote) => voteText(vote, reading)),
  ];
  if (decision.terminal)
    terms.push(`The host of ${decision.principal.caller} says that its person agreed. Nobody voted.`);
  else if (required) terms.push(requiredText(required));
  const ending = endingOf(id, reading);
  if (last?.grant) {
    const { uses, expiresAt, accounts } = last.grant;
    const others = accounts.length > 0 ? `, also on ${accounts.map(accountName).join(", ")}` : "";
    const use = spend ? `Use ${spend.use} of ${uses}` : "Granted and not used";
    terms.push(`${use}, valid until ${ending ?? reading.time(expiresAt)}${others}.`);
  } else if (ending) terms.push(`It waited until ${ending}.`);
  else if (!spend && votes.length === 0) terms.push("Nobody answered.");
  return { approvers: approving.map(({ voter }) => voter), terms };
}

function askedText({ at, decision: { principal } }: Decided, spent: Decided, { time }: Reading): string {
  const [asker, user] = [principal, spent.decision.principal].map(
    ({ caller, account }) => `${caller} on ${account ? accountName(account) : "no account"}`,
  );
  return `Asked at ${time(at)}${asker === user ? "" : `, by ${asker}`}.`;
}

function voteText(vote: Voted, reading: Reading): string {
  const via = vote.via ? ` through ${vote.via}` : "";
  return `${nameOf(vote.voter)} ${VERBS[vote.type]} at ${reading.time(vote.at)}${via}${quoted(vote, reading)}.`;
}

function requiredText({ approvers, groups, comment, selfApproval, ownPerson }: Terms): string {
  const clauses = [
    approvers === 1 ? "1 approver" : `${approvers} approvers`,
    ...groups.map((names) => `in ${names.join(" or ")}`),
    ...(ownPerson ? ["the agent's own person"] : selfApproval ? [] : ["not the agent's own person"]),
    ...(comment ? ["with a comment"] : []),
  ];
  return `Required: ${clauses.join(", ")}.`;
}

function byGrants(entry: Decided, reading: Reading): (Partial<Authority> & Omit<Authority, "basis">) | null {
  const { standingGrants, terminal } = entry.decision;
  if (standingGrants.length === 0) return null;
  const found = standingGrants.flatMap((id) => {
    const issued = reading.links.grant(id);
    if (!issued) reading.lacks(entry, `the grant ${id}`);
    return issued ?? [];
  });
  const readable = found.filter(reading.mayRead);
  const terms = readable.map((issued) => {
    const { grantor, action, targets, expiresAt, remembered } = issued.grant;
    const giver = remembered === "TERMINAL" ? `The terminal of ${grantor.caller}` : nameOf(grantor);
    const end = endingOf(issued.grant.id, reading) ?? (remembered ? "revoked" : reading.time(expiresAt));
    const what = [action, ...targets].join(" ");
    return `${giver} allowed ${what} at ${reading.time(issued.at)}, until ${end}${quoted(issued, reading)}.`;
  });
  if (readable.length < found.length) terms.push("It rests on a grant that this credential may not read.");
  const isAlways = !terminal && found.length > 0 && found.every(({ grant }) => grant.remembered);
  const approvers = readable.flatMap(({ grant }) => (grant.remembered === "TERMINAL" ? [] : grant.grantor));
  return { ...(isAlways && { basis: "ALWAYS" }), approvers, terms };
}

function quoted(entry: Entry, { comment }: Reading): string {
  const text = comment(entry);
  return text === null ? "" : `, with the comment ${text}`;
}
