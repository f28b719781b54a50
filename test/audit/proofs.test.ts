import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { provesConsistency } from "../../src/ledger/merkle.ts";
import { startTestServer } from "../support/server.ts";
import { busyTask } from "./support.ts";

// The recursive definitions of RFC 6962, section 2.1, which share nothing with the server's code.
const hash = (...parts) => parts.reduce((state, part) => state.update(part), createHash("sha256")).digest();
const split = (leaves) => 2 ** Math.ceil(Math.log2(leaves.length) - 1);
const halves = (leaves) => [leaves.slice(0, split(leaves)), leaves.slice(split(leaves))];
const root = (leaves) => (leaves.length === 1 ? hash("\0", leaves[0]) : hash("\x01", ...halves(leaves).map(root)));

function path(index, leaves) {
  if (leaves.length === 1) return [];
  const [left, right] = halves(leaves);
  return index < left.length ? [...path(index, left), root(right)] : [...path(index - left.length, right), root(left)];
}

function subproof(size, leaves, known) {
  if (size === leaves.length) return known ? [] : [root(leaves)];
  const [left, right] = halves(leaves);
  return size <= left.length
    ? [...subproof(size, left, known), root(right)]
    : [...subproof(size - left.length, right, false), root(left)];
}

const base64 = (hashes) => hashes.map((each) => each.toString("base64"));

test("GraphQL gives the proofs that the RFC defines, and only a true consistency proof passes", async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const task = await busyTask(server);
  const ledger = (fields) => server.gql(server.adminKey, `{ ledger { ${fields} } }`);
  const { entries, checkpoint } = await ledger('checkpoint entries(from: "0", first: 100) { body }');
  const leaves = entries.map(({ body }) => body);

  for (const size of [1, 2, 7, 8, 13, leaves.length]) {
    const tree = leaves.slice(0, size);
    const fields = tree.map(
      (_, at) =>
        `i${at}: inclusionProof(index: "${at}", size: "${size}") { hashes } c${at}: consistencyProof(from: "${at + 1}", to: "${size}")`,
    );
    const answer = await ledger(fields.join(" "));
    for (const at of tree.keys()) {
      const proof = subproof(at + 1, tree, true);
      expect([answer[`i${at}`].hashes, answer[`c${at}`]]).toEqual([base64(path(at, tree)), base64(proof)]);
      const [earlier, later, wrong] = [
        { size: at + 1, root: root(tree.slice(0, at + 1)) },
        { size, root: root(tree) },
        hash("wrong"),
      ];
      expect(provesConsistency(earlier, later, proof)).toBe(true);
      expect(provesConsistency({ ...earlier, root: wrong }, later, proof)).toBe(false);
      expect(provesConsistency(earlier, { ...later, root: wrong }, proof)).toBe(false);
      for (const step of proof.keys()) expect(provesConsistency(earlier, later, proof.with(step, wrong))).toBe(false);
    }
  }
  const index = Number(task.spent.index);
  const { proof } = await server.gql(
    task.agentKey,
    `{ decision(id: "${task.spent.id}") { proof { body hashes checkpoint } } }`,
  );
  expect(proof).toEqual({ body: leaves[index], hashes: base64(path(index, leaves)), checkpoint });
  await expect(ledger('consistencyProof(from: "1000")')).rejects.toThrow(/rolled back/);
});
