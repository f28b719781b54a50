import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { type AccountName, accountName } from "../accounts.ts";
import { confirmAdminKey, connect } from "../connect.ts";
import { formatDuration, fromNow } from "../terminal/duration.ts";
import { type JsonOptions, printJson, say } from "../terminal/print.ts";
import { describeApproval } from "./describe.ts";
import { findApproval } from "./documents.ts";

export type CommentOptions = JsonOptions & { comment?: string };

export type ApproveOptions = CommentOptions & {
  always?: boolean;
  for?: number;
  uses?: number;
  account?: AccountName[];
};

export type ReworkOptions = JsonOptions & { project: string; task: string; reason: string };

const APPROVE = graphql(`
  mutation ($input: ApproveInput!) {
    approve(input: $input) {
      id status expiresAt usesGranted usesSpent
      accounts { provider id organization } terms { approvers } votes { kind caller name at }
    }
  }
`);
const REJECT = graphql(
  "mutation ($id: ID!, $comment: String) { reject(id: $id, comment: $comment) { id status expiresAt } }",
);
const REVOKE = graphql(
  "mutation ($id: ID!, $comment: String) { revokeApproval(id: $id, comment: $comment) { id status usesSpent } }",
);
const REWORK = graphql(`
  mutation ($project: String!, $task: String!, $reason: String!) {
    reworkTask(project: $project, task: $task, reason: $reason) { id status }
  }
`);

export async function approve(id: string, options: ApproveOptions): Promise<void> {
  const connection = connect();
  const before = await findApproval(connection, id);
  const kinds = options.always ? before.remembers.map(({ description }) => description).join("; ") : "";
  const always = kinds && `${kinds} in ${before.requestedIn.project}`;
  // Only a pending request can be granted, and none ever becomes pending again.
  // The server refuses "always" where there is nothing to remember.
  if (options.always ? always : before.status === "PENDING") {
    const question = `Approve this ${offerOf(options)}${always && `, and always allow ${always}`}?`;
    await confirmAdminKey(connection, question, describeApproval(before));
  }
  const { comment, uses, account: accounts } = options;
  const input = { id: before.id, comment, uses, accounts, validForSeconds: options.for, always: options.always };
  const approval = (await request(connection, APPROVE, { input })).approve;
  if (options.json) return printJson(approval);

  if (approval.status === "PENDING") {
    return say(`Your vote on ${approval.id} is in. It stays pending until ${approval.terms.approvers} people approve.`);
  }
  const grant = `${usesText(approval.usesGranted)}${alsoOn(approval.accounts)}. It expires ${fromNow(approval.expiresAt)}.`;
  if (before.status === "PENDING") say(`Approved ${approval.id} for ${grant}`);
  else say(`${always ? "" : "Nothing was changed: "}${approval.id} is already approved, for ${grant}`);
  if (always) say(`Remembered: ${always}. \`throughline grants list\` shows it, and \`grants revoke\` ends it.`);
}

export async function reject(id: string, { comment, json }: CommentOptions): Promise<void> {
  const approval = (await request(connect(), REJECT, { id: id.trim(), comment })).reject;
  if (json) printJson(approval);
  else
    say(`Rejected ${approval.id}. The rejection lapses ${fromNow(approval.expiresAt)}, or when the task is reworked.`);
}

export async function revoke(id: string, { comment, json }: CommentOptions): Promise<void> {
  const approval = (await request(connect(), REVOKE, { id: id.trim(), comment })).revokeApproval;
  if (json) return printJson(approval);
  const { usesSpent } = approval;
  say(`Revoked ${approval.id}${usesSpent > 0 ? `, after ${usesText(usesSpent)}` : ". It was never used"}.`);
}

export async function rework({ json, ...task }: ReworkOptions): Promise<void> {
  const voided = (await request(connect(), REWORK, task)).reworkTask;
  if (json) return printJson(voided);
  say(`Sent ${task.task} in ${task.project} back. Any rejections and standing grants of it have ended.`);
  say(voided.length > 0 ? `Now stale: ${voided.map(({ id }) => id).join(", ")}` : "It had no live request or grant.");
}

function offerOf({ uses = 1, for: seconds, account = [] }: ApproveOptions): string {
  return `for ${usesText(uses)}${seconds ? ` within ${formatDuration(seconds)}` : ""}${alsoOn(account)}`;
}

function usesText(uses: number): string {
  return uses === 1 ? "one use" : `${uses} uses`;
}

function alsoOn(accounts: AccountName[]): string {
  return accounts.length === 0 ? "" : `, also on ${accounts.map(accountName).join(" and ")}`;
}
