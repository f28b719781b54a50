import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { type JsonOptions, note, printJson, say, styled } from "../terminal/print.ts";
import { SLOW } from "./documents.ts";

type Options = JsonOptions & { comment?: string; replacing?: string };

const SWITCH = `{
  result
  status {
    activation { revision { id shortId } pinned }
    rollbackTo { id shortId }
    proposal { revision { id shortId } expiresAt }
    notices
  }
}` as const;

const ACTIVATE = graphql(`
  mutation ($revision: String!, $comment: String, $replacing: String) {
    activatePolicy(revision: $revision, comment: $comment, replacing: $replacing) ${SWITCH}
  }
`);
const ROLLBACK = graphql(`
  mutation ($comment: String, $replacing: String) { rollbackPolicy(comment: $comment, replacing: $replacing) ${SWITCH} }
`);
const WITHDRAW = graphql("mutation ($comment: String) { withdrawPolicyProposal(comment: $comment) }");

export async function activate(revision: string, { json, ...options }: Options): Promise<void> {
  report((await request(connect(), ACTIVATE, { revision, ...options }, SLOW)).activatePolicy, json);
}

export async function rollback({ json, ...options }: Options): Promise<void> {
  report((await request(connect(), ROLLBACK, options, SLOW)).rollbackPolicy, json);
}

export async function withdraw({ json, comment }: Options): Promise<void> {
  const { withdrawPolicyProposal: withdrawn } = await request(connect(), WITHDRAW, { comment });
  if (json) printJson({ withdrawn });
  else say(withdrawn ? "Withdrew the proposal." : "No proposal is waiting.");
}

function report({ result, status }: ResultOf<typeof ACTIVATE>["activatePolicy"], json: boolean | undefined): void {
  const { activation, rollbackTo, proposal, notices } = status;
  const active = styled("bold", activation.revision.shortId);
  if (json) printJson({ result, ...status });
  else if (result === "PROPOSED" && proposal) {
    say(
      styled("yellow", `${proposal.revision.shortId} is proposed, and not active yet.`),
      ` The proposal lapses ${fromNow(proposal.expiresAt)}.`,
    );
    say(`A second person must run: throughline policy activate ${proposal.revision.shortId}`);
  } else if (result === "UNCHANGED") say(active, " was active already.");
  else
    say(
      active,
      " now decides on every server.",
      rollbackTo ? ` A rollback would return to ${rollbackTo.shortId}.` : "",
    );
  if (!json) for (const notice of notices) note(notice);
}
