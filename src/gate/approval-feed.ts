import { EventEmitter } from "node:events";
import type { Approval } from "../model/approval.ts";
import type { Gate } from "./gate.ts";
import { toApproval } from "./records.ts";

const POLL_MS = 250;

/** A null is a tick with no change, on which a listener can look at the clock and at its own credential. */
type Events = { news: [approvals: Approval[] | null] };

/**
 * Tells this server's subscribers of each approval that any server changes. It follows the ledger by index, with one
 * query for all of them, and only while somebody listens.
 */
export class ApprovalFeed {
  readonly #gate: Gate;
  readonly #emitter = new EventEmitter<Events>().setMaxListeners(0);
  #following: Promise<void> | undefined;

  constructor(gate: Gate) {
    this.#gate = gate;
  }

  /** Once this resolves, the listener will hear of every later change. */
  async listen(listener: (approvals: Approval[] | null) => void): Promise<() => void> {
    const { size } = await this.#gate.ledger.refresh();
    this.#emitter.on("news", listener);
    this.#following ??= this.#follow(size);
    return () => this.#emitter.off("news", listener);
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
        this.#emitter.emit("news", rows.length > 0 ? rows.map(toApproval) : null);
      } catch (error) {
        log.debug({ error }, "The approval feed cannot read the ledger, and will try again.");
      }
      await new Promise((resolve) => setTimeout(resolve, POLL_MS).unref());
    }
    this.#following = undefined;
  }
}
