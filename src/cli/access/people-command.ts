import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { details } from "../terminal/layout.ts";
import { type JsonOptions, jsonOption, print, printJson, say } from "../terminal/print.ts";

type Options = JsonOptions & { comment?: string };

const REMOVE = graphql(`
  mutation ($person: String!, $comment: String) {
    removePerson(person: $person, comment: $comment) { name known keys standingGrants approvals }
  }
`);
const RESTORE = graphql(
  "mutation ($person: String!, $comment: String) { restorePerson(person: $person, comment: $comment) }",
);

const PERSON = "such as their email address, or the caller of someone who has no person";

export function register(program: Command): void {
  const people = program
    .command("people")
    .description("Remove a person who has left, or let one back in")
    .addHelpText("after", CONNECTION_HELP);
  people
    .command("remove")
    .description("Revoke their keys, their agents' keys and the grants that they gave, and refuse their sign-ins")
    .argument("<person>", PERSON)
    .option("-m, --comment <text>", "kept with the removal")
    .action(remove);
  people
    .command("restore")
    .description("Let a removed person sign in and hold keys again. Nothing that was revoked comes back")
    .argument("<person>", PERSON)
    .option("-m, --comment <text>", "kept in the ledger")
    .action(restore);
  for (const command of people.commands) command.addOption(jsonOption());
}

async function remove(person: string, { comment, json }: Options): Promise<void> {
  const removal = (await request(connect(), REMOVE, { person: person.trim(), comment })).removePerson;
  const { name, known, keys, standingGrants, approvals } = removal;
  if (json) printJson(removal);
  if (!known) {
    throw new ThroughlineError(
      "NOT_FOUND",
      `${name} is barred, but the gate had no trace of that name. Check its spelling.`,
    );
  }
  if (json) return;
  say(`Removed ${name}, and revoked:`);
  const revoked = Object.entries({ keys, "standing grants": standingGrants, approvals });
  print(
    details(
      revoked.map(([label, ids]) => [label, ids.length > 0 ? ids : "none"]),
      "  ",
    ),
  );
}

async function restore(person: string, { comment, json }: Options): Promise<void> {
  const name = (await request(connect(), RESTORE, { person: person.trim(), comment })).restorePerson;
  if (json) printJson({ name });
  else say(`${name} may sign in and hold keys again.`);
}
