import type { Command } from "commander";
import type { Connection } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import type { Principal } from "../../client/types.ts";
import { notFound } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import { accountName, describeAccount } from "../accounts.ts";
import { CONNECTION_HELP, confirmAdminKey, connect } from "../connect.ts";
import { formatDuration, fromNow, parseDuration } from "../terminal/duration.ts";
import { details } from "../terminal/layout.ts";
import { once, repeated } from "../terminal/options.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, printJson, say, styled, type Text } from "../terminal/print.ts";
import { findApproval } from "./documents.ts";
import { exportGrants } from "./export-grants.ts";
import { type Coverage, grantLike } from "./grant-like.ts";

type CreateOptions = JsonOptions & { for: number; action?: string; target?: string[]; comment?: string };

type Holder = Record<"id" | "project" | "agent" | "role" | "task", string> & {
  principal: Principal & { person: string | null };
  contract: { workspace: string | null };
};

const SESSION = graphql(`
  query ($id: ID!) {
    session(id: $id) {
      id project agent role task contract { workspace }
      principal { caller person account { provider id organization assurance issuer } }
    }
  }
`);
const CREATE = graphql(`
  mutation ($input: CreateStandingGrantInput!) {
    createStandingGrant(input: $input) { id action targets active grantedBy grantedByName grantedAt expiresAt comment session { id } }
  }
`);
const GRANTS = graphql(`
  query ($filter: StandingGrantFilter, $first: Int, $after: String) {
    standingGrants(filter: $filter, first: $first, after: $after) {
      nodes {
        id action targets active grantedBy grantedByName grantedAt expiresAt revokedAt comment rememberedBy uses lastUsedAt
        session { id project agent role task principal { caller person account { provider id organization } } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const REVOKE = graphql(
  "mutation ($id: ID!, $comment: String) { revokeStandingGrant(id: $id, comment: $comment) { id active revokedAt } }",
);

const CREATE_HELP = `
The grant is for the project, agent, role, task, principal and workspace of that request or session.
In a pattern, * stays within a / segment and ** crosses them. Quote patterns, or the shell expands them.
With this machine's admin key, you confirm at a terminal. A script sets THROUGHLINE_KEY.

Examples:
  throughline grants create REQUEST_ID --for 1h
  throughline grants create SESSION_ID --for 2h --action git.push --target 'origin/feature/*'`;

export function register(program: Command): void {
  const grants = program
    .command("grants")
    .description("Let an agent repeat one action without asking each time, and see what is remembered")
    .addHelpText("after", CONNECTION_HELP);
  grants
    .command("create")
    .description("Give a standing grant")
    .argument("<id>", "a request, whose action and targets are the defaults, or a session")
    .requiredOption("--for <duration>", "how long it lasts, such as 1h", parseDuration)
    .option("--action <action>", "one action, such as git.push", once(String))
    .option("--target <pattern>", "targets that it covers; repeatable", repeated(String))
    .option("-m, --comment <text>", "kept with the grant; the terms may require one")
    .addHelpText("after", CREATE_HELP)
    .action(create);
  grants
    .command("list")
    .description("List the standing grants in force, newest first")
    .option("--project <name>", "only this project's")
    .option("--task <name>", "only this task's")
    .option("--remembered", "only what was remembered, by --always or in a terminal")
    .option("--all", "expired and revoked ones too")
    .addOption(limitOption())
    .action(list);
  grants
    .command("export")
    .description("Print what is remembered, as settings for a policy")
    .option("--project <name>", "only this project's")
    .option("--terminal", "also what was answered in a terminal, which then holds for everyone")
    .action(exportGrants);
  grants
    .command("revoke")
    .description("End a standing grant, at once and on every server")
    .argument("<id>", "the grant's id")
    .option("-m, --comment <text>", "shown to the agent")
    .action(revoke);
  for (const command of grants.commands) command.addOption(jsonOption());
}

async function create(id: string, options: CreateOptions): Promise<void> {
  const connection = connect();
  const given = { action: options.action, targets: options.target };
  const { holder, action, targets } = await resolve(connection, id.trim(), given);
  const { project, agent, role, task, principal, contract } = holder;
  const summary = details([
    ...Object.entries({
      action,
      targets,
      project,
      agent,
      role,
      task,
      person: principal.person,
      caller: principal.caller,
    }),
    ["account", describeAccount(principal)],
    ["workspace", contract.workspace],
  ]);
  await confirmAdminKey(connection, `Allow this any number of times for ${formatDuration(options.for)}?`, summary);
  const input = { sessionId: holder.id, action, targets, validForSeconds: options.for, comment: options.comment };
  const grant = (await request(connection, CREATE, { input })).createStandingGrant;
  if (options.json) printJson(grant);
  else say(`Granted ${grant.id}: ${action} on ${grant.targets.join(", ")}. It expires ${fromNow(grant.expiresAt)}.`);
}

async function resolve(
  connection: Connection,
  id: string,
  given: Partial<Coverage>,
): Promise<Coverage & { holder: Holder }> {
  if (id.startsWith("apr_")) {
    const approval = await findApproval(connection, id);
    return { holder: approval.requestedIn, ...grantLike(approval, given) };
  }
  const { session } = await request(connection, SESSION, { id });
  if (session === null) throw notFound("request or session", id);
  const { action, targets } = given;
  if (action === undefined || targets === undefined) throw badInput("With a session, give --action and --target.");
  return { holder: session, action, targets };
}

async function list(
  options: ListOptions & { project?: string; task?: string; all?: boolean; remembered?: boolean },
): Promise<void> {
  const { project, task, all, remembered } = options;
  const pages = pagesOf(connect(), GRANTS, { filter: { project, task, remembered, active: all ? null : true } });
  const empty = all ? "There are no standing grants." : "No standing grant is in force.";
  const headings = ["ID", "ENDS", "PROJECT", "TASK", "AGENT", "ACCOUNT", "BY", "USES", "ACTION", "TARGETS"];
  await printList(pages, { ...options, empty }, headings, row);
}

function row(grant: ResultOf<typeof GRANTS>["standingGrants"]["nodes"][number]): Text[] {
  const { project, task, agent, principal } = grant.session;
  const account = principal.account ? accountName(principal.account) : "-";
  const holder = grant.rememberedBy ? ["any", "any", "any"] : [task, agent, account];
  const lapses = grant.rememberedBy ? "never" : fromNow(grant.expiresAt);
  const ends = grant.revokedAt === null ? lapses : `revoked ${fromNow(grant.revokedAt)}`;
  return [
    ...[grant.id, styled(grant.active ? "green" : "dim", ends), project, ...holder],
    ...[grant.grantedByName, String(grant.uses), grant.action],
    grant.targets.join(", "),
  ];
}

async function revoke(id: string, { comment, json }: JsonOptions & { comment?: string }): Promise<void> {
  const grant = (await request(connect(), REVOKE, { id: id.trim(), comment })).revokeStandingGrant;
  if (json) printJson(grant);
  else say(`Revoked ${grant.id}.`);
}
