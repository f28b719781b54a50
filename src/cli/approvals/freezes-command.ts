import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { type AccountName, accountName, parseAccount } from "../accounts.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { once } from "../terminal/options.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, printJson, say, styled, type Text } from "../terminal/print.ts";

type Target = Partial<Record<"project" | "agent" | "caller" | "person", string | null>> & {
  account?: AccountName | null;
};

const FREEZE = graphql(`
  mutation ($input: FreezeInput!) {
    freeze(input: $input) { id project agent caller person account { provider id } reason frozenBy frozenByName frozenAt liftedAt warning }
  }
`);
const FREEZES = graphql(`
  query ($filter: FreezeFilter, $first: Int, $after: String) {
    freezes(filter: $filter, first: $first, after: $after) {
      nodes { id project agent caller person account { provider id } reason frozenBy frozenByName frozenAt liftedAt warning }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const LIFT = graphql(`
  mutation ($id: ID!, $comment: String) {
    liftFreeze(id: $id, comment: $comment) { id project agent caller person account { provider id } liftedAt }
  }
`);

const SET_HELP = `
With several of --project, --agent, --caller, --person and --account, a call must match them all.

Example:
  throughline freezes set --account anthropic:team-b --reason "The token has leaked"`;

export function register(program: Command): void {
  const freezes = program
    .command("freezes")
    .description("Stop a project, agent, caller, person or account in an emergency")
    .addHelpText("after", CONNECTION_HELP);
  freezes
    .command("set")
    .description("Deny every matching call from now on, whatever is approved")
    .option("--project <name>", "a project", once(String))
    .option("--agent <name>", "an agent, with its sub-agents", once(String))
    .option("--caller <name>", "a caller, such as key:ci", once(String))
    .option("--person <name>", "a person: all of their agents, and their own approving", once(String))
    .option("--account <provider:id>", "a provider account", once(parseAccount))
    .requiredOption("--reason <text>", "why; agents are not shown it")
    .addHelpText("after", SET_HELP)
    .action(set);
  freezes
    .command("list")
    .description("List the freezes in force, newest first")
    .option("--all", "lifted ones too")
    .addOption(limitOption())
    .action(list);
  freezes
    .command("lift")
    .description("End a freeze. Approvals that it held up can be spent again")
    .argument("<id>", "the freeze's id")
    .option("-m, --comment <text>", "kept with the lifting")
    .action(lift);
  for (const command of freezes.commands) command.addOption(jsonOption());
}

async function set({ json, ...input }: JsonOptions & Target & { reason: string }): Promise<void> {
  const { freeze } = await request(connect(), FREEZE, { input });
  if (json) return printJson(freeze);
  say(`Froze ${describe(freeze)}.`);
  if (freeze.warning) say(styled("yellow", freeze.warning));
  say(`Lift it with: throughline freezes lift ${freeze.id}`);
}

async function list({ all, ...options }: ListOptions & { all?: boolean }): Promise<void> {
  const pages = pagesOf(connect(), FREEZES, { filter: { active: all ? null : true } });
  await printList(
    pages,
    { ...options, empty: "Nothing is frozen." },
    ["ID", "STATE", "WHAT", "SET", "BY", "REASON"],
    row,
  );
}

function row(freeze: ResultOf<typeof FREEZE>["freeze"]): Text[] {
  const { id, liftedAt, frozenAt, frozenByName, reason } = freeze;
  const inForce = freeze.warning ? styled("yellow", "matches nobody known") : styled("red", "in force");
  const state = liftedAt === null ? inForce : styled("dim", `lifted ${fromNow(liftedAt)}`);
  return [id, state, describe(freeze), fromNow(frozenAt), frozenByName, reason ?? "(erased)"];
}

async function lift(id: string, { comment, json }: JsonOptions & { comment?: string }): Promise<void> {
  const freeze = (await request(connect(), LIFT, { id: id.trim(), comment })).liftFreeze;
  if (json) printJson(freeze);
  else say(`Lifted ${freeze.id}, the freeze of ${describe(freeze)}.`);
}

function describe({ project, agent, caller, person, account }: Target): string {
  return Object.entries({ project, agent, caller, person, account: account && accountName(account) })
    .flatMap(([kind, name]) => (name ? `${kind} ${name}` : []))
    .join(" with ");
}
