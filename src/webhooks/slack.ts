import { visible } from "../model/visible.ts";
import type { News } from "./news.ts";
import type { WebhookEvent } from "./settings.ts";

const HEADLINES: Record<WebhookEvent, string> = {
  "approval.requested": "Approval needed",
  "approval.granted": "Approved",
  "approval.rejected": "Rejected",
  "approval.revoked": "Revoked",
  "approval.spent": "Approval spent",
};

/** Slack refuses a whole message if one section is longer. */
const MAX_SECTION_LENGTH = 3_000;

/** Slack reads `&`, `<` and `>` as markup, and shows these three entities as the characters. */
export function slackText(text: string): string {
  return visible(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** A Slack message. Whatever an agent wrote goes in `plain_text`, where it cannot format, link or mention. */
export function slackMessage({ type, data: { approval, actor, person, comment } }: News): object {
  const { project, agent, task, action, summary, principal, codes } = approval;
  const account = principal?.account;
  const lines = [
    `${action}${summary === null ? "" : `: ${summary}`}`,
    `Project ${project}, agent ${agent}, task ${task}`,
    account ? `Account ${account.provider} ${account.id} (${account.assurance})` : "No account was named",
    type === "approval.requested" ? `Because: ${codes.join(", ")}` : `By ${person ?? actor}`,
    ...(comment === null ? [] : [`Comment: ${comment}`]),
  ];
  const sections = lines.map(slackText).map((line) => ({
    type: "section",
    text: {
      type: "plain_text",
      emoji: false,
      text: line.length > MAX_SECTION_LENGTH ? "(Too long to show here.)" : line,
    },
  }));
  const link = `<${approval.url}|See the whole request>`;
  return {
    text: `${HEADLINES[type]}: ${link}`,
    unfurl_links: false,
    blocks: [
      { type: "header", text: { type: "plain_text", text: HEADLINES[type] } },
      ...sections,
      { type: "section", text: { type: "mrkdwn", text: link } },
    ],
  };
}
