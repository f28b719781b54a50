import { has, leadingWords, reportRun, valuesOf } from "../calls/call.ts";
import { reportOperands } from "../calls/operands.ts";
import type { Call, Usage, UsageTable } from "../calls/usage.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { expose } from "../syntax/shell.ts";
import { DIGITS, NAME, type Word } from "../syntax/word.ts";
import { actsBut, startingWith } from "./kinds.ts";

const ASKS = startingWith("list|ls|view|diff|checks|status|watch|check|item-list|field-list");

const GROUP: Usage = {
  localWhen: ASKS,
  harmlessWith: (call) => ASKS.test(leadingWords(call)[0] ?? ""),
  handle: answer,
};

/** The command lines of GitHub and GitLab. */
export const FORGES: UsageTable = {
  gh: {
    nature: "outward",
    subcommands: "shared",
    text: "-R -L --repo --json --limit --state",
    value: "-q --jq",
    unsafe: "--show-token",
  },
  "gh pr, gh issue, gh run, gh repo, gh release, gh workflow, gh label, gh cache, gh ruleset, gh project": GROUP,
  "gh search, gh status, gh version, gh help": { nature: "local", harmlessWith: () => true, handle: answer },
  "gh auth": { localWhen: startingWith("status"), unsafe: "-t --show-token" },
  "gh api": {
    flag: "-i --include --paginate --slurp --silent",
    text: "-t -p --template --preview --cache",
    value: "-q -X -H -f -F --jq --method --header --raw-field --field",
    harmlessWith: (call) => !isGraphQl(call) && call.words.every(cannotBeOption),
    handle: api,
  },
  glab: actsBut("(?:mr|issue|ci|repo|release) (?:list|view|diff|status|trace)"),
};

function cannotBeOption({ text, known, splits }: Word): boolean {
  return known || (!splits && /^\/?(?:\w+\/|\w+=)/.test(text));
}

function isGraphQl({ operands }: Call): boolean {
  return operands.some(({ text }) => /graphql/i.test(text));
}

/** Its filter is jq, which can read the environment. One that picks an id or a name says what is printed. */
function answer(call: Call): Exit {
  const filters = valuesOf(call, "-q --jq").map(({ text }) => text);
  if (filters.some((text) => /\$ENV|(?<![.\w"])env\b/.test(text))) expose(call.shell);
  reportRun(call, leadingWords(call).slice(0, 1));
  reportOperands(call, call.name[1] === "api" ? [] : call.operands);
  const field = /^(?:\.\[\d*\])?\.(\w+)$/.exec(filters.at(-1) ?? "")?.[1] ?? "";
  if (/^(?:number|databaseId|headRefOid|headSha)$/.test(field)) return unchanged(call.scope, { lines: [DIGITS] });
  const isName = /^(?:id|nameWithOwner|baseRefName|login)$/.test(field);
  return unchanged(call.scope, isName ? { lines: [NAME] } : undefined);
}

/** A field makes the request a POST, unless a method is given. A GraphQL query is a POST that only asks. */
function api(call: Call): Exit {
  const methods = valuesOf(call, "-X --method");
  const fields = valuesOf(call, "-f -F --raw-field --field");
  const isPlain =
    call.options.every(({ role }) => role !== undefined) &&
    call.operands.every(({ text }) => !text.includes("://")) &&
    fields.every(({ text }) => !/^[^=]*=@/.test(text)) &&
    valuesOf(call, "-H --header").every(({ text }) => /^(?:accept|x-github-api-version):/i.test(text));
  const onlyAsks = isGraphQl(call)
    ? call.operands[0]?.text === "graphql" && fields.every(({ text }) => !/\bmutation\b/.test(text))
    : methods.every(({ text }) => /^(?:GET|HEAD)$/i.test(text)) && (fields.length === 0 || has(call, "-X --method"));
  return answer({ ...call, usage: { ...call.usage, nature: isPlain && onlyAsks ? "local" : "outward" } });
}
