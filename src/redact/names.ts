// What the name of a variable, an option or a member says of its value.

/**
 * - `password`: the value is a secret, however it looks.
 * - `credential`: it is one, unless it is a count or a word of code.
 * - `either`: it may be a secret or the name of one, as with `--secret`, so its look decides.
 * - `hint`: it is one only if it looks like a key.
 */
export type Meaning = { kind: string; holds: "password" | "credential" | "either" | "hint" };

/** Every name that has a meaning has one of these in it. */
export const KEYWORDS =
  "pass|pwd?|secret|token|cred|auth|cookie|key|salt|pepper|psk|pat(?![a-z])|sig(?:nature)?(?![a-z])";

const PASSWORD =
  /(?:passw(?:or)?d|passphrase|passcode)$|^(?:db|pg|ssh|store|key|src|dest|require|root|admin)?(?:pass|pwd|pw)$/;
const CREDENTIAL =
  /token$|^(?:authorization|cookie|(?:api|access|secret|private|auth|app)key|(?:client|app|api)secret)$/;
const EITHER = /secret$|^(?:credentials?|creds|auth|salt|pepper|psk|pat)$/;

const BEFORE_A_KEY = /^(?:api|app|access|account|secret|private|signing|encryption|master|auth|license|subscription)$/;
const BEFORE_A_SECRET =
  /^(?:api|app|client|consumer|jwt|webhook|signing|shared|session|cookie|auth|nextauth|hmac|key)$/;
/** Keys that find something, and open nothing. */
const BEFORE_A_LOOKUP =
  /^(?:cache|object|s3|blob|row|item|primary|foreign|partition|sort|hash|range|idempotency|routing|lock|issue|project|public|pub|host|gpg|kms|state|redis|dedup)$/;
/** After these the name still means the secret itself: `SECRET_KEY_BASE`. */
const AFTER_A_SECRET =
  /^(?:base|value|string|data|b64|base64|hex|prod|production|staging|dev|test|live|old|new|v?\d+)$/;
/** With these it means something about a secret, or something that is named by a random id. */
const ABOUT =
  /^(?:file|path|dir|name|ids?|arn|ur[il]|ref|type|version|prefix|env|var|sha\d*|hash|digest|checksum|integrity|fingerprint|commit|cid|folder|doc|sheet|bucket|address|public|pub|script|payload|command|cmd)$/;

export function meaningOf(name: string): Meaning | undefined {
  const words = wordsOf(name);
  while (AFTER_A_SECRET.test(words.at(-1) ?? "")) words.pop();
  const meaning = meaningOfLast(words);
  if (meaning || words.some((word) => ABOUT.test(word))) return meaning;
  // `TOKEN_FOR_CI`
  const inner = words.map((_, end) => meaningOfLast(words.slice(Math.max(0, end - 2), end))).findLast(Boolean);
  return inner && { kind: inner.kind, holds: "hint" };
}

/** Whether a value that looks like a key is still no secret under this name. */
export function isAboutSomething(name: string): boolean {
  return wordsOf(name).some((word) => ABOUT.test(word) || BEFORE_A_LOOKUP.test(word));
}

function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}

function meaningOfLast(words: string[]): Meaning | undefined {
  const [last, before] = [words.at(-1)?.replace(/\d+$/, "") ?? "", words.at(-2) ?? ""];
  // `--no-password` and `--ask-pass` take no value.
  if (/^(?:no|ask|with|skip)$/.test(before)) return undefined;
  if (PASSWORD.test(last)) return { kind: "password", holds: "password" };
  const kind = /key$/.test(last) ? "key" : /secret$|salt|pepper/.test(last) ? "secret" : "token";
  const isQualified = last === "key" ? BEFORE_A_KEY.test(before) : last === "secret" && BEFORE_A_SECRET.test(before);
  if (isQualified || CREDENTIAL.test(last)) return { kind, holds: "credential" };
  if (EITHER.test(last)) return { kind, holds: "either" };
  if (last === "key" && !BEFORE_A_LOOKUP.test(before)) return { kind, holds: before ? "either" : "hint" };
  return last === "sig" || last === "signature" ? { kind, holds: "hint" } : undefined;
}
