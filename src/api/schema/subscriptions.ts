import { Repeater } from "graphql-yoga";
import { requireStillValid } from "../../gate/access/authenticate.ts";
import { requirePermission } from "../../identity/access.ts";
import { type Approval, statusAt } from "../../model/approval.ts";
import { notFound } from "../../model/errors.ts";
import { checkId } from "../../model/limits.ts";
import type { Context } from "../context.ts";
import { ApprovalType } from "./approvals.ts";
import { builder } from "./builder.ts";

/**
 * Sends each batch of news through `select`, which is also called on every tick with none. A stream ends when its
 * credential does, and when its reader falls so far behind that the buffer is full.
 */
async function stream(
  context: Context,
  select: (news: Approval[]) => Promise<Approval[]>,
): Promise<AsyncIterable<Approval>> {
  const { gate, feed, credential } = context;
  const early: Approval[] = [];
  let hear = (news: Approval[]): void => void early.push(...news);
  // Listening starts before the response does, so a client that reads after it has subscribed misses nothing.
  const unlisten = await feed.listen((news) => hear(news));
  context.onClose(unlisten);
  return new Repeater<Approval>(async (push, stop) => {
    let turn = Promise.resolve();
    hear = (news) => {
      turn = turn
        .then(async () => {
          const selected = await select(news);
          await requireStillValid(gate.views.current(), credential, gate.now());
          for (const approval of selected) void push(approval);
        })
        .catch(stop);
    };
    hear(early);
    await stop;
    unlisten();
  });
}

function afresh(approval: Approval, _: object, { load }: Context): Approval {
  load.clear();
  return approval;
}

builder.subscriptionFields((t) => ({
  approvalChanged: t.field({
    type: ApprovalType,
    description: "One approval as it is now, then after each vote, use and other change, and when it expires.",
    args: { id: t.arg.id({ required: true, description: "The approval's id." }) },
    subscribe: async (_, { id }, context) => {
      const { gate, credential, load } = context;
      requirePermission(credential, "ACT", "APPROVE", "AUDIT");
      checkId("id", id, gate.limits.identifierLength);
      const read = (): Promise<Approval | null> => gate.shares.reads.run(credential.caller, 1, () => load.approval(id));
      if (!(await read())) throw notFound("approval", id);
      let [latest, sentStatus]: [Approval | null, string | null] = [null, null];
      return stream(context, async (news) => {
        const changed = latest === null || news.some((approval) => approval.id === id);
        if (changed) {
          load.clear();
          latest = await read();
          // The key is checked next, and the view of it must be no older than what was just read.
          await gate.ledger.refresh();
        }
        const status = latest && statusAt(latest, gate.now());
        if (latest === null || (!changed && status === sentStatus)) return [];
        sentStatus = status;
        return [latest];
      });
    },
    resolve: afresh,
  }),
  approvalsChanged: t.field({
    type: ApprovalType,
    description: "Each new request that the caller may read, and each later change to one. Expiry sends nothing.",
    args: { project: t.arg.string({ description: "Only this project's." }) },
    subscribe: (_, { project }, context) => {
      requirePermission(context.credential, "APPROVE", "AUDIT", "ACT");
      return stream(context, async (news) =>
        news.filter((approval) => context.load.readable(approval) && (project == null || approval.project === project)),
      );
    },
    resolve: afresh,
  }),
}));
