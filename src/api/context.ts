import type { ApprovalFeed } from "../gate/approvals/feed.ts";
import type { Gate } from "../gate/gate.ts";
import type { Credential } from "../model/principal.ts";
import type { Loaders } from "./loaders.ts";

/** What every resolver of one request is given. */
export type Context = {
  gate: Gate;
  feed: ApprovalFeed;
  credential: Credential;
  load: Loaders;
  /** Runs `cleanUp` when the response has ended or its client has gone. */
  onClose(cleanUp: () => void): void;
};
