// The ledger's entry format. Whatever is stored in it must stay readable: add types and optional fields, change none.
import type { IssuedGrant, Offer, Terms, Voter } from "./approval.ts";
import type { DecisionRecord, Digests, InvocationRecord } from "./decision.ts";
import type { FreezeTarget } from "./freeze.ts";
import type { SetMark } from "./mark.ts";
import type { PublishedRevision, Switch } from "./policy.ts";
import type { NamedAccount, Scope } from "./principal.ts";
import type { OpenedSession } from "./session.ts";

/** The digests of an idempotency key and of the input that came with it. */
export type Retry = { key: string; input: string };

export type Request = {
  id: string;
  work: string;
  digests: Digests;
  terms: Terms;
  replaces: string | null;
  expiresAt: string;
};

export type Spend = {
  approval: string;
  /** Which use this is, from 1. */
  use: number;
  last: boolean;
  /** The other live approvals of the same work. */
  stales: string[];
  retryKey: string | null;
};

export type Grant = { expiresAt: string; uses: number; accounts: NamedAccount[]; stales: string[] };

/** Each event carries its results, so that the tables can be rebuilt from the ledger without running any rule. */
type Events = {
  "key.created": {
    key: Scope & {
      id: string;
      subject: string;
      secretDigest: string;
      person?: string;
      expiresAt?: string;
      machine?: string;
    };
  };
  "key.renewed": { key: string; expiresAt: string; scope: Scope };
  "key.revoked": { key: string };
  /** A call came with a key that had ended. It stands for others too: see gate/access/refusals.ts. */
  "key.refused": { key: string; cause: "REVOKED" | "EXPIRED" };
  /** What an issuer's word let the actor do in the console. */
  "person.signed_in": { scope: Scope; expiresAt: string };
  /** `name` is a person, or the caller of someone who has none. */
  "person.removed": { removal: string; name: string };
  "person.restored": { removal: string; name: string };
  "account.refused": { provider: string; account: string; project: string | null };
  "session.opened": { session: OpenedSession; retry: Retry | null };
  "session.closed": { session: string };
  "decision.made": { decision: DecisionRecord; request: Request | null; spend: Spend | null };
  "decision.replayed": { decision: string; policy: string };
  "approval.voted": { approval: string; voter: Voter; offer: Offer; terms: Terms; grant: Grant | null; policy: string };
  "approval.rejected": { approval: string; voter: Voter; expiresAt: string };
  "approval.revoked": { approval: string; voter: Voter };
  "task.reworked": { project: string; task: string; stales: string[]; rejections: string[]; standingGrants: string[] };
  "grant.issued": { grant: IssuedGrant; policy: string };
  "grant.revoked": { grant: string };
  "mark.set": { mark: SetMark };
  "mark.cleared": { mark: string };
  "freeze.set": { freeze: FreezeTarget };
  "freeze.lifted": { freeze: string };
  "policy.published": { revision: PublishedRevision };
  "policy.proposed": Switch & { proposal: string; expiresAt: string };
  "policy.withdrawn": { proposal: string };
  "policy.activated": Switch & { proposer: string | null; proposerPerson?: string };
  /** Each range holds the first and the last index of a run of entries whose content is gone. */
  "content.erased": { cause: "decision" | "age"; ranges: [first: number, last: number][] };
  /** Two verifier keys, and a note that both have signed. */
  "signer.rotated": { previous: string; next: string; note: string };
  "invocation.recorded": { invocation: InvocationRecord; retry: Retry | null };
};

export type EventType = keyof Events;

export type Event<Type extends EventType = EventType> = { [T in Type]: { type: T } & Events[T] }[Type];

export type Entry<Type extends EventType = EventType> = Event<Type> & {
  v: 1;
  index: number;
  at: string;
  /** The caller who caused it, or `server`. */
  actor: string;
  /** The person behind that caller, if it has one. */
  person?: string;
  /** The channel that vouched for that person, if they showed no credential themselves. */
  via?: string;
  /** The digest of a salt and the content that is stored beside the entry, if there is any. */
  content: string | null;
};
