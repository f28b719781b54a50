import { access, doubtCall, prints, reportRun, runInner } from "../calls/call.ts";
import type { Call, UsageTable } from "../calls/usage.ts";
import { type Exit, unchanged } from "../syntax/scope.ts";
import { DELETE, LIST, spend, WRITE } from "../syntax/shell.ts";
import { below, literal, type Word } from "../syntax/word.ts";
import { fillIn } from "./wrappers.ts";

export const FIND: UsageTable = {
  find: { inert: true, handle: find },
  "fd, fdfind": {
    anywhere: true,
    operands: "pattern list",
    here: true,
    text: "-e -t -d -E --extension --type --max-depth --exclude",
    list: "--search-path --base-directory",
    unsafe: "-x -X --exec --exec-batch",
  },
};

const TAKES_VALUE =
  /^-(?:i?(?:name|path|wholename|regex|lname)|x?type|m(?:ax|in)depth|[acm](?:time|min)|[ac]?newer\w*|size|perm|user|group|links|regextype|printf)$/;
const TAKES_NONE =
  /^(?:[()!,]|-(?:o|or|a|and|not|print0?|prune|empty|depth|ls|quit|true|false|xdev|executable|readable|writable))$/;

/** A test or action, with its value or command. */
type Term = { name: string; words: Word[] };

function find(call: Call): Exit {
  const words = call.words.slice(/^-[HLP]$/.test(call.words[0]?.text ?? "") ? 1 : 0);
  const start = words.findIndex(({ text }) => /^(?:-.|[(!]$)/.test(text));
  const given = start < 0 ? words : words.slice(0, start);
  const roots = given.length > 0 ? given : [literal(".")];
  const terms = termsOf(call, start < 0 ? [] : words.slice(start));
  const names = namesSelected(terms) ?? ["*"];
  spend(call.shell, roots.length * names.length);
  const found = names.flatMap((name) => below(roots, name));

  for (const root of roots) access(call, { ...LIST, tree: true }, root);
  for (const { name, words: values } of terms) {
    if (name === "-delete") for (const path of found) access(call, DELETE, path);
    else if (name.startsWith("-fp") || name === "-fls")
      for (const path of values.slice(0, 1)) access(call, WRITE, path);
    else if (/^-(?:exec|ok)/.test(name)) {
      const scope = { ...call.scope, input: undefined, ...(name.endsWith("dir") && { directories: [null] }) };
      runInner(call, fillIn(call.shell, values, "{}", found), scope);
    }
  }
  if (!terms.some(({ name }) => /^-(?:exec|ok|printf|ls)/.test(name))) return prints(call, found);
  reportRun(call);
  return unchanged(call.scope);
}

function termsOf(call: Call, words: readonly Word[]): Term[] {
  const terms: Term[] = [];
  for (let index = 0; index < words.length; ) {
    const name = (words[index++] as Word).text;
    let end = index;
    if (/^-(?:exec|ok)(?:dir)?$/.test(name)) {
      const ends = (at: number): boolean =>
        words[at]?.text === ";" || (words[at]?.text === "+" && words[at - 1]?.text === "{}");
      while (end < words.length && !ends(end)) end++;
    } else if (name === "-fprintf") end += 2;
    else if (TAKES_VALUE.test(name) || /^-f(?:print0?|ls)$/.test(name)) end += 1;
    else if (!TAKES_NONE.test(name) && name !== "-delete")
      doubtCall(call, "its expression has a term that is not known");

    const values = words.slice(index, end);
    const runs = /^-(?:exec|ok)/.test(name);
    // An unknown word could be the `;` that ends a command early.
    if (values.some(({ known, splits }) => splits || (runs && !known))) doubtCall(call, "an argument is not known");
    terms.push({ name, words: values });
    index = runs ? end + 1 : end;
  }
  return terms;
}

/** Patterns of which every file found fits one, or nothing where the expression is too free to tell. */
function namesSelected(terms: readonly Term[]): string[] | undefined {
  const names: string[] = [];
  let branch: { name?: string; acted?: boolean } = {};
  let depth = 0;
  for (const [index, { name, words }] of [...terms, { name: "-o", words: [] }].entries()) {
    const previous = terms[index - 1]?.name;
    const isNegated = previous === "!" || previous === "-not";
    if (name === "(" && isNegated) return undefined;
    if (name === "(" || name === ")") depth += name === "(" ? 1 : -1;
    else if (name === "-o" || name === "-or" || name === ",") {
      const onlyPrunes = previous === "-prune" && depth === 0 && !branch.acted && terms.some(isAction);
      if (!onlyPrunes) {
        if (branch.name === undefined) return undefined;
        names.push(branch.name);
      }
      branch = {};
    } else if (isAction({ name, words })) branch.acted = true;
    else if (/^-i?name$/.test(name) && !isNegated && !branch.acted && words[0]?.known && !/[/\\]/.test(words[0].text)) {
      branch.name ??= words[0].text;
    }
  }
  return names;
}

function isAction({ name }: Term): boolean {
  return /^-(?:exec|ok|delete|f?print|f?ls)/.test(name);
}
