// A request as Block Kit. Whatever an agent wrote goes where it cannot format, link or mention.

import type { Button, KnownBlock, ModalView, PlainTextElement } from "@slack/web-api";
import { approvalsAmong } from "../gate/decide/state.ts";
import { type ApprovalStatus, type VoteKind, wasAnsweredInTerminal } from "../model/approval.ts";
import { nameOf } from "../model/person.ts";
import type { SlackMessageKind } from "../store/tables.ts";
import { slackText } from "../webhooks/slack.ts";
import type { Passage } from "./details.ts";
import type { RequestView } from "./request.ts";

export type Message = { text: string; blocks: KnownBlock[] };

const HEADLINES: Record<Exclude<ApprovalStatus, "PENDING"> | SlackMessageKind, string> = {
  request: "Approval needed",
  reminder: "Still waiting for approval",
  escalation: "Escalated: approval still needed",
  APPROVED: "Approved",
  CONSUMED: "Approved and spent",
  REJECTED: "Rejected",
  EXPIRED: "Expired",
  REVOKED: "Revoked",
  STALE: "Replaced or sent back",
};

const VERBS: Record<VoteKind, string> = { APPROVE: "Approved", REJECT: "Rejected", REVOKE: "Revoked" };

/** With these, a message stays within Slack's 50 blocks and 3,000 characters a text. */
const MAX_VOTES_SHOWN = 10;
const MAX_LINE_LENGTH = 300;

/** Slack's limit on an input. */
const MAX_INPUT_LENGTH = 3_000;

/** Starts the id of a message's first block, by which it is found again if Slack's answer is lost. */
export function markOf(approvalId: string, kind: SlackMessageKind): string {
  return `${approvalId}/${kind}/`;
}

/** Without the details there are no buttons. */
export function messageFor(view: RequestView, kind: SlackMessageKind, details: Passage[] | null): Message {
  const { approval, status, url, votes } = view;
  const headline = HEADLINES[status === "PENDING" ? kind : status];
  const link = `<${url}|${details ? "Open it in the console" : "See the whole request"}>`;
  // Slack wants new ids for the blocks of each version of a message.
  const block_id = `${markOf(approval.id, kind)}${status}/${votes.length}`;
  const top: KnownBlock = { type: "section", block_id, text: { type: "mrkdwn", text: `*${headline}*  ${link}` } };
  const text = `${headline}: ${link}`;
  if (kind === "reminder") return { text, blocks: [top] };

  const said = votes.slice(-MAX_VOTES_SHOWN).map(({ kind, via, comment, ...voter }) => {
    const line = `${VERBS[kind]} by ${nameOf(voter)}${via ? ", in Slack" : ""}`;
    return comment === null ? line : `${line}: ${comment}`;
  });
  if (wasAnsweredInTerminal(approval)) said.push("Answered in the terminal, on the host's word. No approver voted.");
  const notes = [...(status === "PENDING" ? [termsLine(view)] : []), ...said];
  const isOpen = status === "PENDING" && details !== null;
  return {
    text,
    blocks: [
      top,
      ...(details ?? []).map(passageBlock),
      ...notes.map((note): KnownBlock => ({ type: "context", elements: [plain(shortened(note))] })),
      ...(isOpen ? [{ type: "actions" as const, elements: buttons(view) }] : []),
    ],
  };
}

/** Asks for the comment that the terms require. `answer` comes back with it. */
export function commentForm(answer: string): ModalView {
  return {
    type: "modal",
    private_metadata: answer,
    title: plain("Approve"),
    submit: plain("Approve"),
    blocks: [
      {
        type: "input",
        block_id: "comment",
        label: plain("The terms require a comment"),
        element: { type: "plain_text_input", action_id: "comment", multiline: true, max_length: MAX_INPUT_LENGTH },
      },
    ],
  };
}

function buttons({ approval, remembers }: RequestView): Button[] {
  const button = (action_id: string, label: string): Button => ({
    type: "button",
    action_id,
    text: plain(label),
    value: approval.id,
  });
  const confirm = {
    title: plain("Always allow this?"),
    text: plain("What the message lists under Always will be allowed in the whole project, until it is revoked."),
    confirm: plain("Always"),
    deny: plain("Cancel"),
  };
  return [
    { ...button("approve", "Approve"), style: "primary" },
    ...(remembers.length > 0 ? [{ ...button("always", "Always"), confirm }] : []),
    { ...button("reject", "Reject"), style: "danger" },
  ];
}

function termsLine({ approval: { terms }, votes, session }: RequestView): string {
  if (terms.ownPerson) return `Only ${nameOf(session.principal)} may approve.`;
  const approvers = new Set(approvalsAmong(votes).map(nameOf)).size;
  const groups = terms.groups.map((anyOf) => anyOf.join(" or ")).join(", and in ");
  return `Approvals: ${approvers} of ${terms.approvers}${groups && `, from people in ${groups}`}.`;
}

/** Rich text has no markup, so its characters need no escape. */
function passageBlock({ title, text }: Passage): KnownBlock {
  return {
    type: "rich_text",
    elements: [
      { type: "rich_text_section", elements: [{ type: "text", text: title, style: { bold: true } }] },
      { type: "rich_text_preformatted", elements: [{ type: "text", text }] },
    ],
  };
}

function plain(text: string): PlainTextElement {
  return { type: "plain_text", text: slackText(text), emoji: false };
}

function shortened(line: string): string {
  const characters = [...line];
  return characters.length > MAX_LINE_LENGTH ? `${characters.slice(0, MAX_LINE_LENGTH - 1).join("")}…` : line;
}
