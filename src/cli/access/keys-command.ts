import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { commandLine } from "../../integrations/command-line.ts";
import { conflict } from "../../model/errors.ts";
import { keyWarnings } from "../../model/key-warnings.ts";
import { PERMISSIONS, type Permission } from "../../model/principal.ts";
import { secondsAfter } from "../../model/time.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { fromNow, parseDuration } from "../terminal/duration.ts";
import { details } from "../terminal/layout.ts";
import { commaList, oneOf } from "../terminal/options.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, note, printJson, say, styled, type Text } from "../terminal/print.ts";
import { describeExpiry, describeLimit, scopeRows } from "./scope.ts";

type ListFlag = "project" | "agent" | "role" | "group" | "attest";

type CreateOptions = JsonOptions & { permission: Permission[]; person?: string; expires?: number } & Partial<
    Record<ListFlag, string[]>
  >;

const CREATE = graphql(`
  mutation ($input: CreateApiKeyInput!) {
    createApiKey(input: $input) {
      secret
      key { id subject person expiresAt permissions projects agents roles groups attests createdAt createdBy revokedAt }
    }
  }
`);
const KEYS = graphql(`
  query ($filter: ApiKeyFilter, $first: Int, $after: String) {
    apiKeys(filter: $filter, first: $first, after: $after) {
      nodes {
        id subject person machine permissions projects agents roles groups attests
        createdAt createdBy revokedAt expiresAt renews lastUsedAt
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const REVOKE = graphql(
  "mutation ($id: ID!) { revokeApiKey(id: $id) { id subject person revokedAt standingGrants { id } } }",
);
const OWN_KEY = graphql("{ viewer { keyId } }");

const CREATE_HELP = `
Permissions:
  ACT          an agent: open sessions, ask and record. Such a key has no other permission
  APPROVE      read requests; approve, reject, revoke and rework; give standing grants
  AUDIT        read and export history
  EDIT_POLICY  publish and activate policy
  ADMIN        manage keys; freeze; erase

A list takes commas or a repeated option. Only the secret goes to standard output.

Examples:
  export THROUGHLINE_KEY=$(throughline keys create ci --permission ACT --project shop)
  throughline keys create release-manager --permission APPROVE,AUDIT --group release`;

export function register(program: Command): void {
  const keys = program
    .command("keys")
    .description("Make, list and revoke API keys")
    .addHelpText("after", CONNECTION_HELP);
  keys
    .command("create")
    .description("Make a key, and print its secret once")
    .argument("<subject>", "who holds it; keys with one subject are one caller")
    .requiredOption("--permission <names>", PERMISSIONS.join(", "), permissions)
    .option("--person <name>", "who holds it, or whose agent does, such as an email address")
    .option("--expires <duration>", "how long it works, such as 90d (default: until it is revoked)", parseDuration)
    .option("--project <names>", "only these projects", commaList)
    .option("--agent <names>", "only these agents", commaList)
    .option("--role <names>", "only these roles", commaList)
    .option("--group <names>", "groups that the terms of approval can ask for", commaList)
    .option("--attest <providers>", "providers whose logged-in account it may vouch for", commaList)
    .addHelpText("after", CREATE_HELP)
    .action(create);
  keys
    .command("list")
    .description("List the keys that are not revoked, newest first")
    .option("--subject <name>", "only this holder's")
    .option("--person <name>", "only this person's, and their agents'")
    .option("--all", "revoked keys too")
    .addOption(limitOption())
    .action(list);
  keys
    .command("revoke")
    .description("End a key, at once and on every server")
    .argument("<id>", "the key's id, from `keys list`, or its secret")
    .option("--force", "even if it is the key that this command uses")
    .action(revoke);
  for (const command of keys.commands) command.addOption(jsonOption());
}

function permissions(text: string, earlier: Permission[] = []): Permission[] {
  return [...earlier, ...commaList(text).map(oneOf(PERMISSIONS))];
}

async function create(subject: string, options: CreateOptions): Promise<void> {
  const { permission: permissions, project: projects, agent: agents, role: roles, group: groups } = options;
  const expiresAt = options.expires === undefined ? undefined : secondsAfter(Date.now(), options.expires);
  const input = {
    subject,
    person: options.person,
    expiresAt,
    permissions,
    projects,
    agents,
    roles,
    groups,
    attests: options.attest,
  };
  const { key, secret } = (await request(connect(), CREATE, { input })).createApiKey;
  for (const warning of keyWarnings(key)) note(warning);
  if (options.json) return printJson({ ...key, secret });
  for (const line of details([
    ["id", key.id],
    ["caller", `key:${key.subject}`],
    ["person", key.person],
    ["expires", key.expiresAt && describeExpiry(key)],
    ...scopeRows(key),
  ])) {
    process.stderr.write(`${line}\n`);
  }
  note("The secret is shown only this once:");
  say(secret);
}

async function list({
  subject,
  person,
  all,
  ...options
}: ListOptions & { subject?: string; person?: string; all?: boolean }): Promise<void> {
  const pages = pagesOf(connect(), KEYS, { filter: { subject, person, revoked: all ? null : false } });
  const headings = ["ID", "SUBJECT", "PERMISSIONS", "PROJECTS", "CREATED", "LAST USED", "NOTES"];
  await printList(pages, { ...options, empty: "There are no such keys." }, headings, row);
}

function row(key: ResultOf<typeof KEYS>["apiKeys"]["nodes"][number]): Text[] {
  const { agents, roles, groups, attests, revokedAt } = key;
  const notes = [
    ...Object.entries({ agents, roles }).filter(([, names]) => names !== null),
    ...Object.entries({ groups, attests }).filter(([, names]) => names.length > 0),
  ].map(([label, names]) => `${label}: ${describeLimit(names)}`);
  if (key.expiresAt !== null) notes.unshift(`expiry: ${describeExpiry(key)}`);
  if (key.person !== null) notes.unshift(`person: ${key.person}`);
  return [
    ...[key.id, key.subject, key.permissions.join(","), describeLimit(key.projects), fromNow(key.createdAt)],
    key.lastUsedAt === null ? "-" : fromNow(key.lastUsedAt),
    revokedAt === null ? notes.join("; ") : styled("red", `revoked ${fromNow(revokedAt)}`),
  ];
}

async function revoke(given: string, { force, json }: JsonOptions & { force?: boolean }): Promise<void> {
  const connection = connect();
  const id = await idOf(connection.url, given.trim());
  if (!force && (await request(connection, OWN_KEY, {})).viewer.keyId === id) {
    const way = connection.isAdminKey ? " Afterwards, `throughline serve --new-admin-key` makes another." : "";
    throw conflict(`This command is using ${id}. Add --force to revoke it all the same.${way}`);
  }
  const key = (await request(connection, REVOKE, { id })).revokeApiKey;
  if (json) printJson(key);
  else say(`Revoked ${key.id}, a key of ${key.subject}.`);
  if (key.standingGrants.length === 0) return;
  note(`The standing grants that they gave are still in force: ${key.standingGrants.map(({ id }) => id).join(", ")}.`);
  note(
    `If they have left, run: ${commandLine(["throughline", "people", "remove", key.person ?? `key:${key.subject}`])}`,
  );
}

/** Whoever finds a leaked key has its secret, and not its id. */
async function idOf(url: string, given: string): Promise<string> {
  if (!given.startsWith("tl_")) return given;
  return (await request({ url, key: given }, OWN_KEY, {})).viewer.keyId as string;
}
