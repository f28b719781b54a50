import type { Command } from "commander";
import { graphql } from "../../client/graphql.ts";
import { request } from "../../client/transport.ts";
import { CONNECTION_HELP, connect } from "../connect.ts";
import { fromNow } from "../terminal/duration.ts";
import { once } from "../terminal/options.ts";
import { type ListOptions, limitOption, pagesOf, printList } from "../terminal/pages.ts";
import { type JsonOptions, jsonOption, printJson, say, styled } from "../terminal/print.ts";
import { callThatSet } from "./describe.ts";

type Filter = Partial<Record<"project" | "task" | "conversation" | "name", string>>;

const MARKS = graphql(`
  query ($filter: MarkFilter, $first: Int, $after: String, $whole: Boolean!) {
    marks(filter: $filter, first: $first, after: $after) {
      nodes {
        id name project conversation decisionId setAt clearedAt clearedBy comment
        operation { action summary { text omitted } ... @include(if: $whole) { targets params erased } }
      }
      pageInfo { hasNextPage endCursor }
    }
  }
`);
const CLEAR = graphql(`
  mutation ($id: ID!, $comment: String) {
    clearMark(id: $id, comment: $comment) { id name project conversation clearedAt clearedBy }
  }
`);

export function register(program: Command): void {
  const marks = program
    .command("marks")
    .description("See what conversations are marked as having done, and clear a mark")
    .addHelpText("after", CONNECTION_HELP);
  marks
    .command("list")
    .description("List the marks in force, newest first, each with the call that set it")
    .option("--project <name>", "only this project's", once(String))
    .option("--task <name>", "only those set in this task", once(String))
    .option("--conversation <name>", "only this conversation's", once(String))
    .option("--name <name>", "only marks of this name", once(String))
    .option("--all", "cleared ones too")
    .addOption(limitOption())
    .action(list);
  marks
    .command("clear")
    .description("Take a mark off its conversation, until a call sets it again")
    .argument("<id>", "the mark's id")
    .option("-m, --comment <text>", "kept with the clearing")
    .action(clear);
  for (const command of marks.commands) command.addOption(jsonOption());
}

async function list(options: ListOptions & Filter & { all?: boolean }): Promise<void> {
  const { project, task, conversation, name, all } = options;
  const filter = { project, task, conversation, name, active: all ? null : true };
  const pages = pagesOf(connect(), MARKS, { filter, whole: options.json === true });
  const headings = ["ID", "MARK", "STATE", "PROJECT", "CONVERSATION", "SET", "BY THE CALL"];
  await printList(pages, { ...options, empty: "Nothing is marked." }, headings, (mark) => [
    mark.id,
    mark.name,
    mark.clearedBy === null ? styled("yellow", "in force") : styled("dim", `cleared by ${mark.clearedBy}`),
    mark.project,
    mark.conversation,
    fromNow(mark.setAt),
    callThatSet(mark, 80),
  ]);
}

async function clear(id: string, { comment, json }: JsonOptions & { comment?: string }): Promise<void> {
  const mark = (await request(connect(), CLEAR, { id: id.trim(), comment })).clearMark;
  if (json) printJson(mark);
  else say(`Cleared ${mark.name} from the conversation ${mark.conversation} in ${mark.project}.`);
}
