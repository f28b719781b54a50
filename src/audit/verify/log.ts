import { isDeepStrictEqual } from "node:util";
import { leafHash, provesConsistency, provesInclusion } from "../../ledger/merkle.ts";
import { type Checkpoint, isSignedBy, parseCheckpoint, type Verifier } from "../../ledger/note.ts";
import { keyChain, openChainedCheckpoint, openRotation } from "../../ledger/rotation.ts";
import { targetKeysOf } from "../../ledger/target-keys.ts";
import { messageOf } from "../../model/errors.ts";
import type { Entry } from "../../model/events.ts";
import { type Bundle, revisionOf } from "../../policy/runtime/policy.ts";
import { fromBase64, type Line, type LineOf, SEAL_HEADING } from "../lines.ts";
import { entryIn, revisionIn } from "../stored.ts";
import { ContentCheck } from "./contents.ts";
import { EntryCheck } from "./entries.ts";
import type { Problems } from "./problems.ts";
import { Replay, type Replayed } from "./replay.ts";
import { TableCheck } from "./tables.ts";

export type VerifyOptions = {
  key: Verifier;
  /** Notes of rotations that the input may be too old to hold. */
  rotations: string[];
  /** Checkpoints that the auditor kept. */
  kept: string[];
  live: boolean;
  replay: boolean;
  onProgress?(done: number, total: number | undefined): void;
};

export type Report = Pick<LineOf<"header">, "partial" | "selection" | "checkpoint"> & {
  size: number;
  /** The key that signed the checkpoint. It is the given one, or one that rotations link to that. */
  verifierKey: string;
  entries: number;
  erased: number;
  withheld: number;
  /** How many rows of the tables were compared. Null for a file. */
  rows: number | null;
  replayed: Replayed | null;
};

type Signed = Checkpoint & { signer: Verifier };

const UNSIGNED =
  "The checkpoint was not signed by the given key, nor by one that a rotation links to it. If the key is newer than the file, add --rotations.";

/** All that is checked between a header and an end. */
export class LogCheck {
  readonly #header: LineOf<"header">;
  readonly #problems: Problems;
  readonly #options: VerifyOptions;
  readonly #rotations: Set<string>;
  readonly #policies = new Set<string>();
  readonly #entries: EntryCheck;
  readonly #contents: ContentCheck;
  readonly #tables: TableCheck | null;
  readonly #replay: Replay | null;
  #note: string;
  #signed: Signed;

  /** Null when the header's checkpoint is not to be trusted, which makes the rest worthless. */
  static begin(header: LineOf<"header">, problems: Problems, options: VerifyOptions): LogCheck | null {
    const signed = openChainedCheckpoint(
      header.checkpoint,
      keyChain(options.key, [...options.rotations, ...header.rotations]),
    );
    if (!signed) problems.add(null, UNSIGNED);
    else if (options.live && (header.partial || !header.policies))
      problems.add(null, "The server sent only a part of the ledger.");
    else if (options.replay && !header.policies)
      problems.add(null, "The file holds no policy to replay: that takes an export by a credential for all projects.");
    else return new LogCheck(header, signed, problems, options);
    return null;
  }

  private constructor(header: LineOf<"header">, signed: Signed, problems: Problems, options: VerifyOptions) {
    this.#header = header;
    this.#note = header.checkpoint;
    this.#signed = signed;
    this.#problems = problems;
    this.#options = options;
    this.#rotations = new Set([...options.rotations, ...header.rotations]);
    const sizes = [header.checkpoint, ...options.kept].flatMap((note) => parseCheckpoint(note)?.size ?? []);
    this.#entries = new EntryCheck(problems, header.partial ? signed : null, sizes);
    this.#contents = new ContentCheck(problems);
    this.#tables = options.live ? new TableCheck(problems, signed.size) : null;
    this.#replay = options.replay ? new Replay(problems) : null;
  }

  async check(line: Exclude<Line, { kind: "header" | "end" }>, number: number): Promise<void> {
    try {
      if (line.kind === "entry") await this.#entry(line);
      else if (line.kind === "policy") this.#policy(line);
      else if (line.kind === "erasure") this.#erasure(line);
      else if (line.kind === "rows" && this.#tables) this.#tables.held(line);
      else
        this.#problems.add(
          null,
          line.kind === "fault" && this.#tables ? line.message : `Line ${number} has been added.`,
        );
    } catch (error) {
      // A full disk is no fault of the ledger's.
      if ((error as NodeJS.ErrnoException).syscall) throw error;
      const what = line.kind === "entry" ? `Entry ${line.index}` : `Line ${number}`;
      this.#problems.add(
        line.kind === "entry" ? line.index : null,
        `${what} is changed, or is from a newer Throughline: ${messageOf(error)}.`,
      );
    }
  }

  async finish({ seal = "", checkpoint = "", rotations = [] }: LineOf<"end">, digest: string): Promise<void> {
    await this.#replay?.finish();
    const { live, kept } = this.#options;
    for (const note of rotations) this.#rotations.add(note);
    // Again, since the entries may have shown a rotation that the header left out.
    const signed = this.#open(live ? checkpoint : this.#note);
    if (!signed) return this.#problems.add(null, UNSIGNED);
    [this.#signed, this.#note] = [signed, live ? checkpoint : this.#note];
    if (!this.#header.partial) this.#entries.finish(signed);
    if (live) this.#extends(this.#header.checkpoint, "the checkpoint with which the check began");
    for (const note of kept) this.#extends(note, "the kept checkpoint");
    this.#contents.finish();
    this.#tables?.finish();
    if (live || (seal.startsWith(`${SEAL_HEADING}\n${digest}\n\n`) && isSignedBy(seal, signed.signer))) return;
    this.#problems.add(
      null,
      "The seal does not match: the file is not as the server wrote it. Even reformatting breaks it.",
    );
  }

  cutOff(number: number): void {
    const { count } = this.#entries;
    const read = this.#header.partial ? `${count} entries` : `${count} of ${this.#signed.size} entries`;
    this.#problems.add(this.#header.partial ? null : count, `The file is cut off at line ${number}, after ${read}.`);
  }

  report(): Report {
    const { partial, selection } = this.#header;
    const { erased, withheld } = this.#contents;
    const signed = { checkpoint: this.#note, size: this.#signed.size, verifierKey: this.#signed.signer.verifierKey };
    const counts = { entries: this.#entries.count, erased, withheld, rows: this.#tables?.rows ?? null };
    return { partial, selection, ...signed, ...counts, replayed: this.#replay?.counts ?? null };
  }

  close(): void {
    this.#tables?.close();
    this.#replay?.close();
  }

  #open(note: string): Signed | null {
    return openChainedCheckpoint(note, keyChain(this.#options.key, this.#rotations));
  }

  async #entry(line: LineOf<"entry">): Promise<void> {
    const { index, stored, content = "" } = line;
    const { partial, policies } = this.#header;
    const entries = this.#entries;
    this.#options.onProgress?.(entries.count, partial ? undefined : this.#signed.size);
    if (!entries.check(line)) return;
    const entry = entryIn(line);
    if (entry?.index !== index)
      return void entries.fail(
        index,
        `The entry at index ${index} was made for ${entry ? `index ${entry.index}` : "no index"}.`,
      );
    const hasContent = this.#contents.check(line, entry, partial);
    if (entry.type === "content.erased") this.#contents.erasure(entry, index < this.#signed.size);
    if (entry.type === "signer.rotated") this.#rotation(entry);
    const revision = revisionIn(entry);
    if (policies && revision !== undefined && !this.#policies.has(revision)) {
      this.#policies.add(revision);
      this.#problems.add(index, `The policy ${revision}, which entry ${index} names, is missing or damaged.`);
    }
    this.#tables?.entry(entry);
    if (
      this.#tables &&
      hasContent &&
      !isDeepStrictEqual(stored?.targets, targetKeysOf(entry.type, JSON.parse(content)))
    ) {
      this.#problems.add(index, `The targets by which entry ${index} is found are not those of its content.`);
    }
    await this.#replay?.entry(entry, hasContent ? content : null);
  }

  #rotation({ index, note }: Entry<"signer.rotated">): void {
    if (openRotation(note)?.index === index) this.#rotations.add(note);
    else this.#problems.add(index, `The rotation in entry ${index} is not signed by both of its keys.`);
  }

  #policy({ revision, module, settings }: LineOf<"policy">): void {
    const bundle = { module: fromBase64(module), settings } as Bundle;
    this.#policies.add(revision);
    if (revisionOf(bundle) === revision) this.#replay?.policy(revision, bundle);
    else this.#problems.add(null, `The policy ${revision} has been changed.`);
  }

  #erasure(line: LineOf<"erasure">): void {
    const [later, entry] = [this.#open(line.checkpoint), entryIn(line)];
    const proved =
      later !== null &&
      provesConsistency(this.#signed, later, line.extends.map(fromBase64)) &&
      provesInclusion(leafHash(line.body), line.index, later.size, line.proof.map(fromBase64), later.root);
    if (proved && entry?.type === "content.erased") this.#contents.erasure(entry, false);
    else this.#problems.add(line.index, `The erasure in entry ${line.index} is not proved.`);
  }

  #extends(note: string, name: string): void {
    const problem = this.#whyNotExtended(this.#open(note), name);
    if (problem !== null) this.#problems.add(null, problem);
  }

  #whyNotExtended(earlier: Checkpoint | null, name: string): string | null {
    const { size } = this.#signed;
    const { partial, extends: proved } = this.#header;
    if (!earlier)
      return `No key of this ledger signed ${name}. If it is from after a rotation, the ledger has been rolled back, or this copy is older.`;
    if (earlier.size > size) {
      return `The ledger has ${size} entries, and ${name} has ${earlier.size}: it has been rolled back, or this copy is older.`;
    }
    if (partial && earlier.size < size && proved?.size !== earlier.size) {
      return `This partial file has no proof for ${name}. Export it with --extends and that checkpoint.`;
    }
    const proof = earlier.size < size ? (proved?.proof ?? []).map(fromBase64) : [];
    const holds = partial
      ? provesConsistency(earlier, this.#signed, proof)
      : this.#entries.rootAt(earlier.size)?.equals(earlier.root);
    if (holds || this.#entries.broken) return null;
    return `The first ${earlier.size} entries are not those of ${name}: the ledger has been rolled back and written again.`;
  }
}
