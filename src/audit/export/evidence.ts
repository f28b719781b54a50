import { createHash } from "node:crypto";
import { staysWithin } from "../../gate/decide/within-scope.ts";
import type { Gate } from "../../gate/gate.ts";
import { isUnlimited } from "../../identity/access.ts";
import type { Head } from "../../ledger/head.ts";
import { signNote } from "../../ledger/note.ts";
import { consistencyProof, findProvedEntries, inclusionProofs } from "../../ledger/proofs.ts";
import { conflict } from "../../model/errors.ts";
import type { Credential } from "../../model/principal.ts";
import { timestamp } from "../../model/time.ts";
import { findErasures } from "../erase.ts";
import { EVIDENCE_FORMAT, jsonLine, type Line, SEAL_HEADING, toBase64 } from "../lines.ts";
import { rotationNotes } from "../rotate.ts";
import { entryIn, type Stored } from "../stored.ts";
import { entryLine, policyLines } from "./entry-lines.ts";
import { isUnfiltered, type Selection } from "./select.ts";

/** `extends` is the size of an earlier checkpoint, which the file is to prove that it extends. */
export type Export = { credential: Credential; selection: Selection; head: Head; extends: number | null };

/** The text of an evidence file. Its last line is the key's signature of all the others. */
export async function* evidenceText(gate: Gate, job: Export, batches: AsyncIterable<Stored[]>): AsyncGenerator<string> {
  const digest = createHash("sha256");
  for await (const lines of evidenceLines(gate, job, batches)) {
    const text = lines.map(jsonLine).join("");
    digest.update(text);
    yield text;
  }
  yield jsonLine({ kind: "end", seal: signNote([SEAL_HEADING, digest.digest("base64")], [job.head.signer]) });
}

async function* evidenceLines(gate: Gate, job: Export, batches: AsyncIterable<Stored[]>): AsyncGenerator<Line[]> {
  const { db } = gate;
  const { credential, selection, head } = job;
  const { projects, agents, roles } = credential;
  const partial = !isUnfiltered(credential, selection) || selection.from > 0;
  const unlimited = isUnlimited(credential);
  const earlier =
    job.extends === null
      ? null
      : { size: job.extends, proof: (await consistencyProof({ db }, job.extends, head.size)).map(toBase64) };
  yield [
    {
      kind: "header",
      format: EVIDENCE_FORMAT,
      partial,
      ...(partial && { selection: { ...selection, ...(!unlimited && { within: { projects, agents, roles } }) } }),
      exportedAt: timestamp(gate.now()),
      exportedBy: credential.caller,
      policies: unlimited,
      checkpoint: head.checkpoint,
      rotations: await rotationNotes(db),
      ...(earlier && { extends: earlier }),
    },
  ];

  const [policies, erasures] = [new Set<string>(), new Set<number>()];
  let position = 0;
  for await (const batch of batches) {
    const entries = batch.map(entryIn);
    let lines = batch.map((stored, offset) => entryLine(stored, entries[offset] ?? null));
    if (partial) {
      const proofs = await inclusionProofs(db, batch, head.size);
      lines = lines.map(({ salt, content, ...line }, offset) => ({
        ...line,
        ...(content !== undefined &&
          (unlimited || staysWithin(credential, JSON.parse(content)) ? { salt, content } : { withheld: true })),
        position: position++,
        proof: proofs[offset]?.map(toBase64),
      }));
    }
    const erased = lines.flatMap(({ index, erased }) => (erased ? index : []));
    for (const { index } of erased.length > 0 ? await findErasures(db, erased) : []) {
      if (partial || index >= head.size) erasures.add(index);
    }
    yield [...(unlimited ? await policyLines(db, entries, policies) : []), ...lines];
  }
  if (erasures.size > 0) yield* erasureLines(gate, erasures, head);
}

/** The erasures that the file needs and does not hold: those outside its selection, and those made while it was written. */
async function* erasureLines({ db, ledger }: Gate, indexes: Set<number>, head: Head): AsyncGenerator<Line[]> {
  const { size, checkpoint, signer } = await ledger.refresh();
  if (signer.verifierKey !== head.signer.verifierKey) throw conflict("The signing key was rotated during the export.");
  const extension = (await consistencyProof({ db }, head.size, size)).map(toBase64);
  for (const index of indexes) {
    for (const { hashes, ...entry } of await findProvedEntries(db, [index], size))
      yield [{ kind: "erasure", ...entry, proof: hashes.map(toBase64), checkpoint, extends: extension }];
  }
}
