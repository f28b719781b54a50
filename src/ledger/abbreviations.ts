// Half of a decision's or an invocation's entry is the same in all. JSON text holds no raw control character, so one is
// stored for each such phrase. The row stays text, in which SQL finds an entry's time and a decision's rules.
import type { EventType } from "../model/events.ts";

/** Never change this list: rows that a release wrote cannot be read without it. */
export const PHRASES: readonly string[] = [
  '","content":"sha256:',
  '","decision":{"action":"',
  '","actions":["',
  '"],"approval":null,"codes":["OPERATION_ALLOWED"]',
  ',"continuity":{"attribution":"HOLDS","authority":"NOT_APPLICABLE","conversation":"NOT_APPLICABLE","principal":"NOT_APPLICABLE"}',
  ',"continuity":{"attribution":"HOLDS","authority":"HOLDS","conversation":"HOLDS","principal":"HOLDS"}',
  ',"contract":"sha256:',
  '","counters":[],"id":"dec_',
  '","operation":"sha256:',
  '","outcome":"',
  '","owner":{"agent":"',
  '","project":"',
  '","role":"',
  '","task":"',
  '","thread":"',
  ',"policy":"sha256:',
  '","principal":{"account":{"assurance":"ATTESTED","id":"',
  '","issuer":null,"organization":',
  ',"provider":"',
  '"},"caller":"key:',
  ',"reference":null,',
  ',"session":"ses_',
  '","standingGrants":[]},"index":',
  ',"request":null,"spend":null,"type":"decision.made","v":1}',
  ',"invocation":{"agent":"',
  '","binding":"VERIFIED","claimedReceipt":"rcp_',
  '","claimedSession":"ses_',
  '","codes":[],"id":"inv_',
  '"},"retry":{"input":"sha256:',
  '"},"type":"invocation.recorded","v":1}',
];

/** Text in PostgreSQL cannot hold a NUL, and rows travel as lines. */
const SIGNS = Array.from({ length: 31 }, (_, code) => String.fromCharCode(code + 1)).filter((sign) => sign !== "\n");

const SIGN_OF = new Map(PHRASES.map((phrase, position) => [phrase, SIGNS[position] as string]));
const PHRASE_OF = new Map([...SIGN_OF].map(([phrase, sign]) => [sign, phrase]));
const ANY_PHRASE = new RegExp(PHRASES.map((phrase) => phrase.replace(/[.[\]{}]/g, "\\$&")).join("|"), "g");
const ANY_SIGN = new RegExp(`[${SIGNS.join("")}]`, "g");

/** Other entries are few, and SQL reads some as JSON. */
export function abbreviate(type: EventType, body: string): string {
  if (type !== "decision.made" && type !== "invocation.recorded") return body;
  return body.replace(ANY_PHRASE, (phrase) => SIGN_OF.get(phrase) as string);
}

/** The text that was hashed, from what `entries.body` holds. */
export function spellOut(stored: string): string {
  return stored.replace(ANY_SIGN, (sign) => PHRASE_OF.get(sign) as string);
}
