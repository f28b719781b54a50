import { graphql } from "../../client/graphql.ts";
import { createClient, type Decision, type Outcome } from "../../client/index.ts";
import { request } from "../../client/transport.ts";
import { changeLines, findingLines } from "../approvals/describe.ts";
import { findApproval } from "../approvals/documents.ts";
import { details } from "../terminal/layout.ts";
import { print, say, styled } from "../terminal/print.ts";
import { outcomeText } from "../terminal/words.ts";
import { copyLedger, verifies } from "./check-ledger.ts";
import { agentOn, type Stage } from "./stage.ts";
import { push } from "./team.ts";

const APPROVE = graphql("mutation ($input: ApproveInput!) { approve(input: $input) { status usesGranted } }");

const WORK = {
  ...{ project: "shop", agent: agentOn("anthropic"), role: "developer", task: "release-2.4", thread: "main" },
  conversation: "chat-81",
  contract: { workspace: "/srv/shop" },
};

const INDENT = "   ";

/** Every answer shown is the server's. One that the story does not expect ends the demo with an error. */
export async function tellStory(stage: Stage, pause: () => Promise<void>): Promise<void> {
  const on = (id: string): ReturnType<typeof createClient> =>
    createClient({ ...stage.agent, account: { provider: "anthropic", id } });
  let scenes = 0;
  async function scene(title: string): Promise<void> {
    await pause();
    say();
    say(styled("bold", `${++scenes}. ${title}`));
  }

  await scene("An agent on the account work-a asks to push commit 4f2a9c1.");
  const first = await on("work-a").openSession(WORK);
  const approvalId = idOf(
    show(await first.authorize(push("release", "4f2a9c1")), "REQUIRE_APPROVAL", "APPROVAL_REQUIRED"),
  );

  await scene("The agent is interrupted. A person approves the request.");
  await first.close();
  await approve(stage, approvalId);

  await scene("The agent comes back in a new session, and asks again.");
  const resumed = await on("work-a").resumeSession(first.id);
  const allowed = show(await resumed.authorize(push("release", "4f2a9c1")), "ALLOW", "APPROVAL_GRANTED");
  print(findingLines(allowed.continuity, INDENT));
  const run = await resumed.record({ name: "git push", receiptId: allowed.receipt?.id, result: "SUCCEEDED" });
  say(INDENT, `It records the push under receipt ${run.receipt?.id}: ${run.binding}.`);

  await scene("It tries to use the same approval a second time.");
  show(await resumed.authorize(push("release", "4f2a9c1"), { approvalId }), "DENY", "APPROVAL_ALREADY_CONSUMED");

  await scene("A push of the next commit, 9be07d3, is asked for and approved.");
  await approve(stage, idOf(await resumed.authorize(push("release", "9be07d3"))));

  await scene("Before it runs, the same conversation restarts on another account, personal-b.");
  const switched = await on("personal-b").resumeSession(resumed.id);
  const asked = show(await switched.authorize(push("release", "9be07d3")), "REQUIRE_APPROVAL", "PRINCIPAL_CHANGED");
  print(findingLines(asked.continuity, INDENT));
  say(INDENT, "The approver is shown what changed:");
  print(changeLines((await findApproval(stage.approver, idOf(asked))).changes, INDENT));

  await scene("An auditor checks the ledger with its public key.");
  await audit(stage);
}

function show(decision: Decision, outcome: Outcome, code: string): Decision {
  say(INDENT, outcomeText(decision.outcome));
  const reasons = decision.reasons.map(({ code, message }): [string, string[]] => [code, message.split(/(?<=\.) /)]);
  print(details(reasons, INDENT));
  expect(decision.outcome === outcome && decision.reasons.some((reason) => reason.code === code), `${outcome} ${code}`);
  return decision;
}

async function approve({ approver }: Stage, id: string): Promise<void> {
  const { status, usesGranted } = (await request(approver, APPROVE, { input: { id } })).approve;
  expect(status === "APPROVED" && usesGranted === 1, "a grant of one use");
  say(INDENT, styled("green", status), ` ${id}, for one use.`);
}

async function audit({ admin, server }: Stage): Promise<void> {
  const { verifierKey } = server.gate.ledger.signer;
  const copy = await copyLedger(admin);
  expect(verifies(copy, verifierKey), "the ledger to verify");
  say(INDENT, styled("green", "VERIFIED"), ` All ${copy.bodies.length} entries hash to the signed checkpoint.`);
  const bodies = copy.bodies.map((body) => body.replace('"outcome":"DENY"', '"outcome":"ALLOW"'));
  expect(!verifies({ ...copy, bodies }, verifierKey), "an altered ledger to fail");
  say(INDENT, "A copy in which the DENY is changed to ALLOW does not.");
}

function idOf({ approval }: Decision): string {
  expect(approval?.status === "PENDING", "a pending request");
  return approval.id;
}

function expect(holds: boolean, what: string): asserts holds {
  if (!holds) throw new Error(`The demo expected ${what}, and the server answered otherwise.`);
}
