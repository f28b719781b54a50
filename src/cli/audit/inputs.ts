// The keys and checkpoints that an auditor types or keeps in files.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseCheckpoint, parseVerifierKey, type Verifier } from "../../ledger/note.ts";
import { openRotation } from "../../ledger/rotation.ts";
import { KEY_FILE, readKey } from "../../ledger/signing-key.ts";
import { messageOf, ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { defaultDataDir } from "../../store/data-dir.ts";
import { note } from "../terminal/print.ts";

function readText(path: string): string {
  if (!existsSync(path)) throw new ThroughlineError("NOT_FOUND", `There is no file ${path}.`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    throw badInput(`${path} cannot be read as UTF-8 text: ${messageOf(error)}.`);
  }
}

/** A signature covers exact bytes, so whatever an editor did to the ends of lines is undone. */
function asNote(text: string): string {
  return `${text.trim().replace(/[ \t]*(\r\n|\r|\n)/g, "\n")}\n`;
}

/** The key that was given, as text or in a file. With none, the public half of this machine's own signing key. */
export function trustedKey(given: string | undefined): Verifier {
  if (given === undefined) {
    const path = join(process.env.THROUGHLINE_DATA_DIR?.trim() || defaultDataDir(), KEY_FILE);
    const own = readKey(path);
    if (!own)
      throw badInput(
        "Give the ledger's verifier key with --key. Get it from the operator, by another way than the evidence came.",
      );
    note(`Trusting the key in ${path}. To trust a key that you kept, give --key.`);
    return own;
  }
  const text = (existsSync(given) ? readText(given) : given).trim();
  if (text.startsWith("PRIVATE+"))
    throw badInput("--key is the private signing key, which must stay on the server. Give the verifier key.");
  const key = parseVerifierKey(text);
  if (!key)
    throw badInput("--key is neither a verifier key, like throughline/NAME+HASH+BASE64, nor a file that holds one.");
  return key;
}

/** From a file, or the checkpoint's own text. */
export function keptCheckpoint(given: string): { note: string; size: number } {
  if (!/[\r\n]/.test(given) && !existsSync(given))
    throw new ThroughlineError(
      "NOT_FOUND",
      `There is no file ${given}. Name one from \`throughline audit checkpoint\`.`,
    );
  const kept = asNote(/[\r\n]/.test(given) ? given : readText(given));
  const size = parseCheckpoint(kept)?.size;
  if (size === undefined) throw badInput("That is not a checkpoint. Give a file from `throughline audit checkpoint`.");
  return { note: kept, size };
}

export function keptRotations(path: string): string[] {
  const notes = asNote(readText(path))
    .split(/^(?=throughline key rotation)/m)
    .map(asNote)
    .filter((each) => each !== "\n");
  if (notes.some((each) => !openRotation(each)))
    throw badInput(`${path} is not from \`throughline audit key --rotations\`, or has been changed.`);
  return notes;
}
