import type { Command } from "commander";
import { APPROVAL_STATUSES } from "../../model/approval.ts";
import { parseAccount } from "../accounts.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { parseDuration } from "../terminal/duration.ts";
import { oneOf, repeated } from "../terminal/options.ts";
import { limitOption, parseCount } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, print, printJson } from "../terminal/print.ts";
import { approve, reject, revoke, rework } from "./decide.ts";
import { describeApproval } from "./describe.ts";
import { findApproval } from "./documents.ts";
import { listApprovals } from "./list.ts";

const STATUSES: string[] = [...APPROVAL_STATUSES.map((status) => status.toLowerCase()), "all"];

const APPROVE_HELP = `
With this machine's admin key, the request is shown and you confirm at a terminal. A script sets THROUGHLINE_KEY.

Examples:
  throughline approvals approve ID --comment "Release is signed off"
  throughline approvals approve ID --always
  throughline approvals approve ID --uses 3 --for 30m --account anthropic:team-b`;

export function register(program: Command): void {
  const approvals = program
    .command("approvals")
    .description("See what agents are asking for, and answer")
    .addHelpText("after", CONNECTION_HELP);
  approvals
    .command("list")
    .description("List requests, newest first")
    .option("--status <status>", STATUSES.join(", "), oneOf(STATUSES), "pending")
    .option("--project <name>", "only this project's")
    .option("--task <name>", "only this task's")
    .option("--person <name>", "only those of this person's agents")
    .option("--mine", "only those of your own agents")
    .addOption(limitOption())
    .action(listApprovals);
  approvals
    .command("show")
    .description("Show a request in full, starting with what changed and whether it ran before")
    .argument("<id>", "the request's id")
    .action(show);
  approvals
    .command("approve")
    .description("Say yes to a request")
    .argument("<id>", "the request's id")
    .option("-m, --comment <text>", "shown to the agent; the terms may require one")
    .option("--always", "also remember its kind for the whole project, if it is merely unknown")
    .option("--for <duration>", "a shorter life than the policy gives, such as 15m", parseDuration)
    .option("--uses <count>", "how often it may be spent (default: 1)", parseCount)
    .option("--account <provider:id>", "another account that may spend it; repeatable", repeated(parseAccount))
    .addHelpText("after", APPROVE_HELP)
    .action(approve);
  approvals
    .command("reject")
    .description("Say no to a request, in every session and on every account")
    .argument("<id>", "the request's id")
    .option("-m, --comment <text>", "shown to the agent")
    .action(reject);
  approvals
    .command("revoke")
    .description("Withdraw a grant or a request. The agent may ask again")
    .argument("<id>", "the approval's id")
    .option("-m, --comment <text>", "shown to the agent")
    .action(revoke);
  approvals
    .command("rework")
    .description("Send a task back: void its requests and grants, and lift its rejections")
    .requiredOption("--project <name>", "the task's project")
    .requiredOption("--task <name>", "the task")
    .requiredOption("--reason <text>", "why it goes back; the agent is told")
    .action(rework);
  for (const command of approvals.commands) command.addOption(jsonOption());
}

async function show(id: string, { json }: JsonOptions): Promise<void> {
  const approval = await findApproval(connect(), id);
  if (json) printJson(approval);
  else print(describeApproval(approval));
}
