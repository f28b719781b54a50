import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { conflict } from "../../model/errors.ts";
import { PERMISSIONS, type Permission } from "../../model/principal.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { details } from "../terminal/layout.ts";
import { commaList, oneOf } from "../terminal/options.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, note, printJson, say, styled, type Text } from "../terminal/print.ts";
import { describeLimit, scopeRows } from "./scope.ts";

type ListFlag = "project" | "agent" | "role" | "group" | "attest";

type CreateOptions = JsonOptions & { permission: Permission[] } & Partial<Record<ListFlag, string[]>>;

const CREATE = graphql(`
  mutation ($input: CreateApiKeyInput!) {
    createApiKey(input: $input) {
      secret
      key { id subject permissions projects agents roles groups attests createdAt createdBy revokedAt }
    }
  }
`);
const KEYS = graphql(`
  query ($filter: ApiKeyFilter, $first: Int, $after: String) {
    apiKeys(filter: $filter, first: $first, after: $after) {
      nodes { id subject permissions projects agents roles groups attests createdAt createdBy revokedAt }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const REVOKE = graphql("mutation ($id: ID!) { revokeApiKey(id: $id) { id subject revokedAt } }");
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
    .option("--project <names>", "only these projects", commaList)
    .option("--agent <names>", "only these agents", commaList)
    .option("--role <names>", "only these roles", commaList)
    .option("--group <names>", "groups that the terms of approval can ask for", commaList)
    .option("--attest <providers>", "providers whose logged-in account it may vouch for", commaList)
    .addHelpText("after", CREATE_HELP)
    .action(create);
  keys
    .command("list")
    .description("List the keys that work, newest first")
    .option("--subject <name>", "only this holder's")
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
  const input = { subject, permissions, projects, agents, roles, groups, attests: options.attest };
  const { key, secret } = (await request(connect(), CREATE, { input })).createApiKey;
  if (options.json) return printJson({ ...key, secret });
  for (const line of details([["id", key.id], ["caller", `key:${key.subject}`], ...scopeRows(key)])) {
    process.stderr.write(`${line}\n`);
  }
  note("The secret is shown only this once:");
  say(secret);
}

async function list({ subject, all, ...options }: ListOptions & { subject?: string; all?: boolean }): Promise<void> {
  const pages = pagesOf(connect(), KEYS, { filter: { subject, revoked: all ? null : false } });
  const headings = ["ID", "SUBJECT", "PERMISSIONS", "PROJECTS", "CREATED", "NOTES"];
  await printList(pages, { ...options, empty: "There are no such keys." }, headings, row);
}

function row(key: ResultOf<typeof KEYS>["apiKeys"]["nodes"][number]): Text[] {
  const { agents, roles, groups, attests, revokedAt } = key;
  const notes = [
    ...Object.entries({ agents, roles }).filter(([, names]) => names !== null),
    ...Object.entries({ groups, attests }).filter(([, names]) => names.length > 0),
  ].map(([label, names]) => `${label}: ${describeLimit(names)}`);
  return [
    ...[key.id, key.subject, key.permissions.join(","), describeLimit(key.projects), fromNow(key.createdAt)],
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
}

/** Whoever finds a leaked key has its secret, and not its id. */
async function idOf(url: string, given: string): Promise<string> {
  if (!given.startsWith("tl_")) return given;
  return (await request({ url, key: given }, OWN_KEY, {})).viewer.keyId as string;
}
