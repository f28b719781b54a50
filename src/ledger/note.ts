// C2SP signed notes with Ed25519 keys, and the tlog-checkpoints that they carry.
import { createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from "node:crypto";
import { sha256 } from "../model/digest.ts";

export type Verifier = { name: string; keyId: Buffer; publicKey: KeyObject; verifierKey: string };

export type Signer = Verifier & { privateKey: KeyObject };

export type Checkpoint = { size: number; root: Buffer };

type Signature = { name: string; bytes: Buffer };

const ED25519 = Buffer.of(1);
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const KEY_ID_BYTES = 4;
const KEY_FORM = /^([^+\s]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/;
const PRIVATE_PREFIX = "PRIVATE+KEY+";
const SIGNATURE_FORM = /^— ([^+\s]+) (\S+)$/;
/** Any character below a space, other than a line end. */
const CONTROL = /[^\n -\uffff]/;
const MAX_SIGNATURES = 100;

/** A new private key, in the form that C2SP tools read. */
export function generateSigningKey(name: string): string {
  const seed = randomBytes(32);
  const keyId = signerOf(name, seed).keyId.toString("hex");
  return `${PRIVATE_PREFIX}${name}+${keyId}+${Buffer.concat([ED25519, seed]).toString("base64")}`;
}

export function parseSigningKey(text: string): Signer | null {
  return text.startsWith(PRIVATE_PREFIX) ? parseKey(text.slice(PRIVATE_PREFIX.length), signerOf) : null;
}

export function parseVerifierKey(text: string): Verifier | null {
  return parseKey(text, verifierOf);
}

export function signNote(lines: (string | number)[], signers: Signer[]): string {
  const text = `${lines.join("\n")}\n`;
  const signatures = signers.map(({ name, keyId, privateKey }) => {
    const signature = Buffer.concat([keyId, sign(null, Buffer.from(text), privateKey)]);
    return `— ${name} ${signature.toString("base64")}\n`;
  });
  return `${text}\n${signatures.join("")}`;
}

/** The text ends at the last empty line. Null unless all that follows it is signatures. */
function splitNote(note: string): { text: string; signatures: Signature[] } | null {
  const textEnd = note.lastIndexOf("\n\n") + 1;
  if (textEnd === 0 || !note.endsWith("\n") || !note.isWellFormed() || CONTROL.test(note)) return null;
  const lines = note.slice(textEnd + 1, -1).split("\n", MAX_SIGNATURES + 1);
  const signatures = lines.flatMap((line) => {
    const [, name = "", encoded = ""] = SIGNATURE_FORM.exec(line) ?? [];
    const bytes = Buffer.from(encoded, "base64");
    // Node skips whatever is not base64.
    return bytes.length > KEY_ID_BYTES && bytes.toString("base64") === encoded ? [{ name, bytes }] : [];
  });
  const isWhole = signatures.length === lines.length && lines.length <= MAX_SIGNATURES;
  return isWhole ? { text: note.slice(0, textEnd), signatures } : null;
}

/** Signatures by other keys are ignored. One bad signature under this key spoils the note. */
export function isSignedBy(note: string, { name, keyId, publicKey }: Verifier): boolean {
  const { text = "", signatures = [] } = splitNote(note) ?? {};
  const own = signatures.filter((each) => each.name === name && each.bytes.subarray(0, KEY_ID_BYTES).equals(keyId));
  return (
    own.length > 0 && own.every(({ bytes }) => verify(null, Buffer.from(text), publicKey, bytes.subarray(KEY_ID_BYTES)))
  );
}

export function signCheckpoint({ size, root }: Checkpoint, signer: Signer): string {
  return signNote([signer.name, size, root.toString("base64")], [signer]);
}

/** What a note says as a checkpoint, whoever signed it. */
export function parseCheckpoint(note: string): (Checkpoint & { origin: string }) | null {
  const [origin = "", size = "", root = ""] = note.split("\n");
  if (!/^(0|[1-9]\d{0,14})$/.test(size) || !/^[A-Za-z0-9+/]{43}=$/.test(root)) return null;
  return { origin, size: Number(size), root: Buffer.from(root, "base64") };
}

/** What a checkpoint says, or null unless this key signed it. */
export function openCheckpoint(note: string, verifier: Verifier): Checkpoint | null {
  const parsed = parseCheckpoint(note);
  return parsed?.origin === verifier.name && isSignedBy(note, verifier)
    ? { size: parsed.size, root: parsed.root }
    : null;
}

function parseKey<Key extends Verifier>(text: string, make: (name: string, bytes: Buffer) => Key): Key | null {
  const [, name, keyId, encoded = ""] = KEY_FORM.exec(text) ?? [];
  const bytes = Buffer.from(encoded, "base64");
  if (name === undefined || bytes[0] !== ED25519[0]) return null;
  const key = make(name, bytes.subarray(1));
  return key.keyId.toString("hex") === keyId ? key : null;
}

function signerOf(name: string, seed: Buffer): Signer {
  const privateKey = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
  const { x } = privateKey.export({ format: "jwk" });
  return { ...verifierOf(name, Buffer.from(x as string, "base64url")), privateKey };
}

function verifierOf(name: string, raw: Buffer): Verifier {
  const typed = Buffer.concat([ED25519, raw]);
  const keyId = sha256(`${name}\n`, typed).subarray(0, KEY_ID_BYTES);
  const publicKey = createPublicKey({
    key: { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") },
    format: "jwk",
  });
  return { name, keyId, publicKey, verifierKey: `${name}+${keyId.toString("hex")}+${typed.toString("base64")}` };
}
