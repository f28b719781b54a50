import { randomBytes } from "node:crypto";
import { digestOfBytes } from "../model/digest.ts";
import type { Entry, Event, EventType } from "../model/events.ts";
import { timestamp } from "../model/time.ts";
import { pack, type StoredText } from "./packing.ts";
import { targetKeysOf } from "./target-keys.ts";

/** Free text and data, kept beside an entry. The salt makes its digest useless to a guesser once it is erased. */
export type Content = StoredText & { salt: Buffer; digest: string; targets: string[] };

/** An entry that has no index yet. */
export type Draft<Type extends EventType = EventType> = {
  event: Event<Type>;
  actor: string;
  at: string;
  content: Content | null;
};

const SALT_BYTES = 16;

let unusedSalt = Buffer.alloc(0);

/** A call for random bytes costs the same for one salt as for hundreds. */
function newSalt(): Buffer {
  if (unusedSalt.length === 0) unusedSalt = randomBytes(256 * SALT_BYTES);
  const salt = unusedSalt.subarray(0, SALT_BYTES);
  unusedSalt = unusedSalt.subarray(SALT_BYTES);
  return salt;
}

export function draftOf<Type extends EventType>(
  event: Event<Type> & { type: Type },
  actor: string,
  now: number,
  content?: object | null,
): Draft<Type> {
  return { event, actor, at: timestamp(now), content: content ? seal(event.type, content) : null };
}

export function entryOf<Type extends EventType>(
  { event, actor, at, content }: Draft<Type>,
  index: number,
): Entry<Type> {
  return Object.assign({ v: 1 as const, index, at, actor, content: content?.digest ?? null }, event);
}

/** The salt's length is checked too, or the start of a body could be moved into it. */
export function isContentOf({ content }: Entry, salt: Buffer, body: string): boolean {
  return salt.length === SALT_BYTES && digestOfBytes(salt, body) === content;
}

function seal(type: EventType, content: object): Content {
  const body = JSON.stringify(content);
  const salt = newSalt();
  return Object.assign(pack(body), { salt, digest: digestOfBytes(salt, body), targets: targetKeysOf(type, content) });
}
