import { commitAs } from "../gate/commit.ts";
import type { Gate } from "../gate/gate.ts";
import { requireUnlimited } from "../identity/access.ts";
import type { Signer, Verifier } from "../ledger/note.ts";
import { type ChainedKey, keyChain, openRotation, signRotation } from "../ledger/rotation.ts";
import { KEY_FILE, NEXT_KEY_FILE } from "../ledger/signing-key.ts";
import { conflict, SetupError } from "../model/errors.ts";
import type { Credential } from "../model/principal.ts";
import { timestamp } from "../model/time.ts";
import type { Db } from "../store/tables.ts";

export async function rotationNotes(db: Db): Promise<string[]> {
  return (await db.selectFrom("rotations").select("note").orderBy("index").execute()).map(({ note }) => note);
}

/** Every key that has signed, oldest first. A row that the current key does not lead back to counts for nothing. */
export async function signingKeys({ db }: Gate, current: Verifier): Promise<ChainedKey[]> {
  return keyChain(current, await rotationNotes(db));
}

/** The key that the next rotation will use. Servers with a directory of their own need a copy of it first. */
export function prepareSigningKey(gate: Gate, credential: Credential): Promise<Signer> {
  requireUnlimited(credential, "ADMIN");
  const { ledger } = gate;
  return commitAs(gate, credential, async () => {
    try {
      return ledger.keys.prepare(ledger.signer.name);
    } catch (error) {
      throw error instanceof SetupError ? conflict(error.message) : error;
    }
  });
}

/** The new key is on the disk before it signs, and the old one stays there until the new head is durable. */
export async function rotateSigningKey(gate: Gate, credential: Credential): Promise<void> {
  const { ledger } = gate;
  const next = await prepareSigningKey(gate, credential);
  await commitAs(gate, credential, async ({ db, now, append }) => {
    const previous = ledger.signer;
    const rotations = (await rotationNotes(db)).flatMap((note) => openRotation(note) ?? []);
    if ((rotations.at(-1)?.next ?? previous).verifierKey !== previous.verifierKey) {
      throw conflict("Another rotation is under way.");
    }
    const used = [previous, ...rotations.map((rotation) => rotation.previous)];
    if (next.name !== previous.name || used.some(({ verifierKey }) => verifierKey === next.verifierKey)) {
      throw conflict(
        `${NEXT_KEY_FILE} is no new key for this ledger. If it signs now, move it over ${KEY_FILE}, or else remove it.`,
      );
    }
    const { last } = await db.selectFrom("entries").select(db.fn.max("index").as("last")).executeTakeFirstOrThrow();
    const note = signRotation(last + 1, timestamp(now), previous, next);
    const keys = { previous: previous.verifierKey, next: next.verifierKey };
    const { index } = append({ type: "signer.rotated", ...keys, note }, credential.caller);
    if (index !== last + 1)
      throw conflict("The entries do not end where the head does. Run `throughline audit verify --live`.");
  });
  ledger.keys.adopt(next);
}
