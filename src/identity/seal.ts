// A refresh token could get its holder a token that approves. So the database has it encrypted for one machine's
// secret, and the machine never sees it: neither a backup nor an agent has both.
import { createPrivateKey, createPublicKey, hkdfSync, type KeyObject } from "node:crypto";
import { CompactEncrypt, compactDecrypt } from "jose";

/** What comes before the 32 bytes of an X25519 key in PKCS #8 (RFC 8410). */
const PKCS8_START = Buffer.from("302e020100300506032b656e04220420", "hex");

function privateKeyOf(secret: string): KeyObject {
  const seed = Buffer.from(hkdfSync("sha256", secret, "", "throughline enrolment seal", 32));
  return createPrivateKey({ key: Buffer.concat([PKCS8_START, seed]), format: "der", type: "pkcs8" });
}

/** The public key with which anything can be sealed for the holder of this secret. */
export function sealOf(secret: string): string {
  return createPublicKey(privateKeyOf(secret)).export({ format: "jwk" }).x as string;
}

export function sealed(text: string, seal: string): Promise<string> {
  const key = createPublicKey({ key: { kty: "OKP", crv: "X25519", x: seal }, format: "jwk" });
  return new CompactEncrypt(Buffer.from(text)).setProtectedHeader({ alg: "ECDH-ES", enc: "A256GCM" }).encrypt(key);
}

export async function unsealed(text: string, secret: string): Promise<string> {
  return Buffer.from((await compactDecrypt(text, privateKeyOf(secret))).plaintext).toString();
}
