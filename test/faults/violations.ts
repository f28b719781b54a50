import { EMPTY_TREE, extend, rootOf } from "../../src/ledger/merkle.ts";
import { openCheckpoint, parseVerifierKey } from "../../src/ledger/note.ts";
import { BUDGET } from "./fleet.ts";

/** Holds the clients' own record against the ledger, as the API gives it. Returns whatever must never happen and did. */
export async function findViolations({ record, admin }) {
  const violations = [];
  const { checkpoint, verifierKey, size } = await admin("{ ledger { checkpoint verifierKey size } }");
  const seen = [...record.checkpoints, checkpoint].map((note) => openCheckpoint(note, parseVerifierKey(verifierKey)));
  const roots = new Map(seen.map((each) => [each.size, null]));
  const [decisions, spends, revoked, freezes] = [new Map(), new Map(), new Set(), new Map()];
  const [marked, refunds] = [new Set(), new Map()];

  for (let tree = EMPTY_TREE; tree.size < Number(size); ) {
    const query = "query ($from: String!) { ledger { entries(from: $from, first: 1000) { index body } } }";
    const { entries } = await admin(query, { from: String(tree.size) });
    if (entries[0]?.index !== String(tree.size)) return [`gap: there is no entry ${tree.size}`];
    for (const { body } of entries) {
      const entry = JSON.parse(body);
      if (entry.index !== tree.size) return [`gap: entry ${entry.index} stands at ${tree.size}`];
      ({ tree } = extend(tree, body));
      if (roots.has(tree.size)) roots.set(tree.size, rootOf(tree.frontier));
      if (entry.type === "approval.revoked") revoked.add(entry.approval);
      if (entry.type === "freeze.set") freezes.set(entry.freeze.id, entry.freeze.agent);
      if (entry.type === "freeze.lifted") freezes.delete(entry.freeze);
      if (entry.type === "mark.set") marked.add(entry.mark.conversation);
      if (entry.type !== "decision.made") continue;
      const { id, outcome, approval, owner, action, measures } = entry.decision;
      decisions.set(id, outcome);
      if (outcome !== "ALLOW") continue;
      if (approval) spends.set(approval, (spends.get(approval) ?? 0) + 1);
      if (revoked.has(approval) || [...freezes.values()].includes(owner.agent)) {
        violations.push(`late ALLOW: ${id} follows its revocation or freeze in the ledger`);
      }
      if (action === "mail.send" && marked.has(owner.thread)) violations.push(`unmarked: ${id} follows its mark`);
      if (action !== "refund.create") continue;
      const { value: customer, amount } = measures.refunds;
      const at = Date.parse(entry.at);
      const recent = [...(refunds.get(customer) ?? []), { at, amount }].filter(
        (refund) => refund.at > at - BUDGET.windowSeconds * 1000,
      );
      refunds.set(customer, recent);
      const total = recent.reduce((sum, refund) => sum + Number(refund.amount), 0);
      if (total > BUDGET.maxPerValue) violations.push(`past budget: ${id} brings a customer's refunds to ${total}`);
    }
  }

  for (const { size: at, root } of seen) {
    if (!roots.get(at)?.equals(root))
      violations.push(`fork: the checkpoint that was given at ${at} is not of this ledger`);
  }
  for (const { id, outcome, barredBy } of record.answers) {
    if (decisions.get(id) !== outcome)
      violations.push(`lost: ${id} was answered ${outcome}, and the ledger says otherwise`);
    if (barredBy && outcome === "ALLOW") violations.push(`late ALLOW: ${id} was asked after ${barredBy} had returned`);
  }
  for (const [approval, spent] of spends) {
    const granted = record.grants.get(approval) ?? 0;
    if (spent > granted) violations.push(`overspent: ${approval} was granted ${granted} times and spent ${spent}`);
  }
  return violations;
}
