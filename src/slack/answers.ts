// A click, as a vote of the person who made it. A vote that is repeated changes nothing, so a click counts once.

import { z } from "zod";
import { credentialsOf } from "../gate/access/people.ts";
import { approve, reject } from "../gate/approvals/votes.ts";
import type { Gate } from "../gate/gate.ts";
import { findApprovals } from "../gate/records.ts";
import { covers, forbidden, has } from "../identity/access.ts";
import { statusAt } from "../model/approval.ts";
import { conflict, messageOf, notFound, ThroughlineError } from "../model/errors.ts";
import type { Credential } from "../model/principal.ts";
import { slackText } from "../webhooks/slack.ts";
import type { SlackApi } from "./api.ts";
import { commentForm } from "./message.ts";

const id = z.object({ id: z.string() });
const choice = z.enum(["approve", "always", "reject"]);

const clickSchema = z.object({
  type: z.literal("block_actions"),
  user: id,
  channel: id,
  trigger_id: z.string(),
  actions: z.tuple([z.object({ action_id: choice, value: z.string() })]),
});

const formSchema = z.object({
  type: z.literal("view_submission"),
  user: id,
  view: z.object({
    private_metadata: z.string(),
    state: z.object({ values: z.object({ comment: z.object({ comment: z.object({ value: z.string() }) }) }) }),
  }),
});

const interactionSchema = z.discriminatedUnion("type", [clickSchema, formSchema]);

/** A click has a `trigger`, with which a form can be opened. A form has a `comment`. */
type Answer = {
  choice: z.infer<typeof choice>;
  approvalId: string;
  channel: string;
  user: string;
  trigger?: string;
  comment?: string;
};

/** Whatever is not recorded is told to the person, and what is recorded shows in the message. */
export async function takeAnswer(gate: Gate, api: SlackApi, payload: unknown): Promise<void> {
  const answer = answerIn(payload);
  if (!answer) return;
  const { approvalId: approval, channel, user } = answer;
  await act(gate, api, answer).catch((error: unknown) => {
    const isRefusal = error instanceof ThroughlineError && error.code !== "UNAVAILABLE";
    const cause = messageOf(error);
    gate.log[isRefusal ? "info" : "warn"]({ approval, user, cause }, "An answer from Slack was not taken.");
    const text = isRefusal ? cause : "Your answer may not have been recorded. Try again, or use the console.";
    api.tell(channel, user, slackText(text)).catch((failure: unknown) => {
      gate.log.warn({ approval, user, cause: messageOf(failure) }, "A Slack user could not be told why.");
    });
  });
}

function answerIn(payload: unknown): Answer | null {
  const { data } = interactionSchema.safeParse(payload);
  if (!data) return null;
  const user = data.user.id;
  if (data.type === "view_submission") {
    return { ...JSON.parse(data.view.private_metadata), user, comment: data.view.state.values.comment.comment.value };
  }
  const [{ action_id, value }] = data.actions;
  return { choice: action_id, approvalId: value, channel: data.channel.id, user, trigger: data.trigger_id };
}

async function act(gate: Gate, api: SlackApi, answer: Answer): Promise<void> {
  const { choice, approvalId: id, channel, user, trigger, comment = null } = answer;
  const credentials = await credentialsOfUser(gate, api, user);
  const [approval] = await findApprovals(gate.db, [id]);
  if (!approval) throw notFound("approval", id);
  const entitled = credentials.filter((credential) => has(credential, "APPROVE") && covers(credential, approval));
  if (entitled.length === 0) throw forbidden("You lack the permission APPROVE for this project, agent or role.");
  const status = statusAt(approval, gate.now());
  if (status !== "PENDING") throw conflict(`This request is already ${status}.`);

  if (trigger && choice !== "reject" && approval.terms.comment) {
    const view = commentForm(JSON.stringify({ choice, approvalId: id, channel }));
    return void (await api.call("views.open", ({ views }) => views.open({ trigger_id: trigger, view })));
  }
  const vote = (credential: Credential): Promise<unknown> =>
    choice === "reject"
      ? reject(gate, credential, id)
      : approve(gate, credential, { id, comment, always: choice === "always" });
  // Each credential is tried whole. Added together, they could give one's groups in another's projects.
  let refusal: unknown;
  for (const credential of entitled) {
    try {
      return void (await vote(credential));
    } catch (error) {
      if (!(error instanceof ThroughlineError && error.code === "FORBIDDEN")) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}

/** Slack is asked on every click, so that someone whom it has deactivated is refused at once. */
async function credentialsOfUser(gate: Gate, api: SlackApi, userId: string): Promise<Credential[]> {
  const { team } = await api.installation();
  const { user } = await api.call("users.info", ({ users }) => users.info({ user: userId }));
  // In a shared channel, another company's Slack says what its people's addresses are.
  const isMember = user?.team_id === team || user?.enterprise_user?.teams?.includes(team);
  if (!user || !isMember || user.deleted || user.is_bot || user.is_restricted || user.is_ultra_restricted) {
    throw forbidden("Only full members of this workspace can answer in Slack. Use the console.");
  }
  const email = user.profile?.email;
  if (!email || user.is_email_confirmed === false) {
    throw forbidden("Slack gives no confirmed email address for you, so Throughline cannot tell who you are.");
  }
  const credentials = await credentialsOf(gate, email);
  if (credentials.length === 0) {
    throw forbidden(
      `Throughline knows no person ${email}, or not any longer. Sign in at ${gate.publicUrl} and try again, or ask an admin for a key in that name.`,
    );
  }
  return credentials.map((credential) => ({ ...credential, via: `slack:${team}/${userId}` }));
}
