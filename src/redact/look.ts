// What a value's own characters say of it.

const PLAIN_SEGMENT = /^(?:[A-Za-z][a-z]{0,15}|[A-Z]{1,16}|k8s|ed25519)?\d{0,4}$/;
const SETTING = /^(?:true|false|null|none|undefined|yes|off|string|required|optional|\*+)$/i;

export function isUuid(word: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(word);
}

/** Several words, as people name things: `prod-database-url`, `DATABASE_URL`, `default-token-x7k2p`. */
export function looksLikeName(word: string): boolean {
  const segments = word.split(/[-_./]/);
  const plain = segments.filter((segment) => PLAIN_SEGMENT.test(segment));
  return segments.length > 1 && plain.join("").length >= 0.6 * segments.join("").length;
}

/** `accessToken`, `exports.x509Error` */
export function looksLikeCode(word: string): boolean {
  return (/^[A-Za-z_]+$/.test(word) && /[A-Z_]/.test(word)) || /^(?:this|self|exports|process)\./.test(word);
}

/** Random text changes between capitals, small letters and digits every two or three characters. Words do not. */
export function looksGenerated(word: string): boolean {
  // Base64 can fall into plain segments by chance.
  if (word.length < 12 || (looksLikeName(word) && !/^(?=.*[A-Z]{2})(?=.*[a-z][A-Z])[A-Za-z\d+/]{32,}=*$/.test(word)))
    return false;
  if (/^(?=.*\d)(?=.*[a-f])[\da-f-]{16,}$/i.test(word)) return true;
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return (
    pieces.length >= 5 && pieces.join("").length <= (word.length >= 24 && /\d/.test(word) ? 3.6 : 3) * pieces.length
  );
}

/** Generated, and unlike a digest or most ids in having both cases. */
export function looksLikeKey(word: string): boolean {
  return word.length >= 20 && /[a-z]/.test(word) && /[A-Z]/.test(word) && looksGenerated(word);
}

/** False for a short plain word, which is as likely to be a branch, a directory or a program. */
export function looksSecret(word: string): boolean {
  return word.length >= 12 || (word.length >= 6 && /[\d@!#%^]/.test(word));
}

/** False for a path, a file's or host's name, and a plain setting. Base64 has slashes too, but no dot. */
export function isOpaque(word: string): boolean {
  if (word.length < 3 || SETTING.test(word)) return false;
  if (word.includes("/")) return /^(?!.*\/{3})[\w+/:-]+={0,2}$/.test(word) && looksLikeKey(word);
  return !/\.[a-z]{1,5}$/.test(word) && !/^[A-Za-z_]+(?:\.[A-Za-z_]+)+$/.test(word);
}
