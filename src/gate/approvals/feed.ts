import { EventEmitter } from "node:events";
import type { Approval } from "../../model/approval.ts";
import type { Gate } from "../gate.ts";
import { toApproval } from "../records.ts";

const POLL_MS = 250;

type ChangedApproval = { index: number; approval: Approval };

/** Every tick is told, even with no change, so that a listener can look at the clock and at its own credential. */
type FeedEvents = { news: [changes: ChangedApproval[]] };

/**
 * Tells this server's subscribers of each approval that any server changes. It follows the ledger by index, with one
 * query for all of them, and only while somebody listens.
 */
export class ApprovalFeed {
  readonly #gate: Gate;
  readonly #emitter = new EventEmitter<FeedEvents>().setMaxListeners(0);
  #following: Promise<void> | undefined;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  /** Once this resolves, the listener will hear of every later change, and of none from before the call. */
  async listen(listener: (approvals: Approval[]) => void): Promise<() => void> {
    const { size } = await this.#gate.ledger.refresh();
    const hear = (changes: ChangedApproval[]): void =>
      listener(changes.filter(({ index }) => index >= size).map(({ approval }) => approval));
    this.#emitter.on("news", hear);
    this.#following ??= this.#follow(size);
    return () => this.#emitter.off("news", hear);
  }

  async #follow(from: number): Promise<void> {
    const { db, ledger, log } = this.#gate;
    for (let next = from; this.#emitter.listenerCount("news") > 0; ) {
      try {
        const { size } = await ledger.refresh();
        const changed = db.selectFrom("approvals").selectAll().where("changed_index", ">=", next);
        const rows =
          size > next ? await changed.where("changed_index", "<", size).orderBy("changed_index").execute() : [];
        next = size;
        const changes = rows.map((row) => ({ index: row.changed_index, approval: toApproval(row) }));
        this.#emitter.emit("news", changes);
      } catch (error) {
        log.debug({ error }, "The approval feed cannot read the ledger, and will try again.");
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
    }
    this.#following = undefined;
  }
}
