// Reads all that a message says of a request.

import {
  changesBetween,
  findRequestsBefore,
  hasOtherAccount,
  type Shown,
  type ShownChange,
} from "../gate/approvals/changes.ts";
import { findCorrections } from "../gate/approvals/corrections.ts";
import { kindsIn } from "../gate/approvals/remembered.ts";
import type { DecisionContent } from "../gate/decide/decision-entry.ts";
import type { SessionContent } from "../gate/decide/sessions.ts";
import type { Comment } from "../gate/decide/state.ts";
import type { Gate } from "../gate/gate.ts";
import { findApprovals, findSessions, findVotes } from "../gate/records.ts";
import { readContent, readEntry } from "../ledger/read.ts";
import { type Approval, type ApprovalStatus, statusAt, type Vote } from "../model/approval.ts";
import type { FeedbackKind } from "../model/feedback.ts";
import type { Kind } from "../model/kind.ts";
import type { Session } from "../model/session.ts";
import type { Db } from "../store/tables.ts";

export type RequestView = {
  approval: Approval;
  status: ApprovalStatus;
  url: string;
  session: Session;
  /** Null once it is erased. */
  asked: DecisionContent | null;
  /** Null unless it replaces an earlier request. */
  changes: ShownChange[] | null;
  /** What was said of the request that it corrects, and what has changed since, unless `changes` tells that. */
  corrects: {
    said: { kind: FeedbackKind; name: string; comment: string | null }[];
    changes: ShownChange[] | null;
  } | null;
  /** The session of the agent's last request in the task, if that had another account. */
  accountChangedFrom: Session | null;
  /** How often earlier approvals of the same work were spent. */
  earlierRuns: number;
  /** What "always" would remember, while it can still be said. */
  remembers: Kind[];
  votes: (Vote & { comment: string | null })[];
};

export async function viewOf({ db, now, publicUrl }: Gate, approval: Approval): Promise<RequestView> {
  const { id, replaces, work, index } = approval;
  const shown = await shownOf(db, approval);
  const [earlier] = replaces === null ? [] : await findApprovals(db, [replaces]);
  const sameWork = db.selectFrom("approvals").select("uses_spent").where("work", "=", work);
  const spent = await sameWork.where("index", "<", index).where("uses_spent", ">", 0).execute();
  const votes = (await findVotes(db, [id])).map(async (vote) => ({
    ...vote,
    comment: (await readContent<Comment>(db, vote.index))?.comment ?? null,
  }));
  const [pair] = await findRequestsBefore(db, [id]);
  const [before] = pair?.before ? await findApprovals(db, [pair.before]) : [];
  const [last] = before ? await findSessions(db, [before.sessionId]) : [];
  const status = statusAt(approval, now());
  return {
    approval,
    status,
    remembers: status === "PENDING" && shown.asked ? kindsIn(shown.asked.verdict) : [],
    url: `${publicUrl}/approvals/${id}`,
    votes: await Promise.all(votes),
    session: shown.session,
    asked: shown.asked,
    changes: earlier ? changesBetween(await shownOf(db, earlier), shown) : null,
    corrects: await correctionOf(db, approval, shown),
    accountChangedFrom: last && hasOtherAccount(last, shown.session) ? last : null,
    earlierRuns: spent.reduce((sum, row) => sum + row.uses_spent, 0),
  };
}

async function correctionOf(db: Db, { id, replaces }: Approval, shown: Shown): Promise<RequestView["corrects"]> {
  const [correction] = await findCorrections(db, [id]);
  if (!correction) return null;
  const said = correction.feedback.map(async ({ kind, index }) => {
    const { person, actor } = await readEntry(db, index);
    return { kind, name: person ?? actor, comment: (await readContent<Comment>(db, index))?.comment ?? null };
  });
  const [earlier] = correction.earlier === replaces ? [] : await findApprovals(db, [correction.earlier]);
  return { said: await Promise.all(said), changes: earlier ? changesBetween(await shownOf(db, earlier), shown) : null };
}

async function shownOf(db: Db, approval: Approval): Promise<Shown & Pick<RequestView, "asked">> {
  const [session] = (await findSessions(db, [approval.sessionId])) as [Session];
  const asked = await readContent<DecisionContent>(db, approval.index);
  return {
    session,
    asked,
    operation: asked?.input.operation ?? null,
    goal: (await readContent<SessionContent>(db, session.index))?.goal ?? null,
    digests: approval.digests,
  };
}
