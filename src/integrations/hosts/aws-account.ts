const BASE32 = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/** A temporary key's id, of the form in use since 2019. */
const TEMPORARY = /^ASIA[Q-Z2-7][A-Z2-7]{15}$/;

/**
 * What stays the same as an AWS credential is renewed: for a temporary access key, or a short-term API key signed with
 * one, the account that its id encodes. Any other text is returned as it is, so that a change of it is noticed.
 */
export function lastingAwsCredential(credential: string | undefined): string | undefined {
  const signed = /-api-key-([\w+/=]+)$/.exec(credential ?? "")?.[1];
  const keyId = signed ? /X-Amz-Credential=(\w+)/.exec(Buffer.from(signed, "base64").toString())?.[1] : credential;
  if (keyId === undefined || !TEMPORARY.test(keyId)) return keyId ?? credential;
  // Nine characters are 45 bits: one that marks the form, 40 of the account, and four of the rest.
  const bits = [...keyId.slice(4, 13)].reduce((sum, letter) => sum * 32 + BASE32.indexOf(letter), 0);
  return `account ${String(Math.floor(bits / 16) % 2 ** 40).padStart(12, "0")}`;
}
