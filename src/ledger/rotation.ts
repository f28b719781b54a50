// A rotation is a note that both keys sign, so that whoever trusts either of them can come to trust the other.

import type { Checkpoint } from "./note.ts";
import {
  isSignedBy,
  openCheckpoint,
  parseCheckpoint,
  parseVerifierKey,
  type Signer,
  signNote,
  type Verifier,
} from "./note.ts";

/** `index` is that of the entry which records it. `next` signs every checkpoint that covers that entry. */
export type Rotation = { index: number; at: string; previous: Verifier; next: Verifier; note: string };

/** One key of a chain, and the rotations that began and ended its turn. */
export type ChainedKey = { verifier: Verifier; began: Rotation | null; ended: Rotation | null };

const HEADING = "throughline key rotation v1";

export function signRotation(index: number, at: string, previous: Signer, next: Signer): string {
  return signNote([HEADING, index, at, previous.verifierKey, next.verifierKey], [previous, next]);
}

/** Null unless both of the keys that it names have signed it. Whether either deserves trust is another question. */
export function openRotation(note: string): Rotation | null {
  const [heading, index = "", at = "", ...keys] = note.split("\n");
  const [previous, next] = keys.slice(0, 2).map(parseVerifierKey);
  if (heading !== HEADING || !/^\d{1,15}$/.test(index) || !previous || !next || previous.name !== next.name)
    return null;
  return isSignedBy(note, previous) && isSignedBy(note, next)
    ? { index: Number(index), at, previous, next, note }
    : null;
}

/**
 * The keys that the notes link to a trusted one, oldest first. Where a key has signed two successors, the earlier
 * rotation counts: it had been retired when it signed the other.
 */
export function keyChain(trusted: Verifier, notes: Iterable<string>): ChainedKey[] {
  const rotations = [...new Set(notes)].flatMap((note) => openRotation(note) ?? []).sort((a, b) => a.index - b.index);
  const chain: ChainedKey[] = [{ verifier: trusted, began: null, ended: null }];
  for (const rotation of rotations.toReversed()) {
    const oldest = chain[0] as ChainedKey;
    if (rotation.next.verifierKey !== oldest.verifier.verifierKey || rotation.index === oldest.ended?.index) continue;
    oldest.began = rotation;
    chain.unshift({ verifier: rotation.previous, began: null, ended: rotation });
  }
  for (const rotation of rotations) {
    const newest = chain.at(-1) as ChainedKey;
    if (rotation.previous.verifierKey !== newest.verifier.verifierKey) continue;
    if (rotation.index <= (newest.began?.index ?? -1)) continue;
    newest.ended = rotation;
    chain.push({ verifier: rotation.next, began: rotation, ended: null });
  }
  return chain;
}

/** What a checkpoint says, and who signed it. Null unless that is the key whose turn it was at that size. */
export function openChainedCheckpoint(note: string, chain: ChainedKey[]): (Checkpoint & { signer: Verifier }) | null {
  const size = parseCheckpoint(note)?.size ?? 0;
  // From the newest back, so that nothing which a retired key signs can take a turn from its successor.
  const signer = chain.findLast(({ began }) => size > (began?.index ?? -1))?.verifier;
  const checkpoint = signer && openCheckpoint(note, signer);
  return checkpoint ? { ...checkpoint, signer } : null;
}
