// Secrets that are known by the name beside them.
import { isUuid, looksGenerated, looksLikeCode, looksLikeKey, looksLikeName, looksSecret } from "./look.ts";
import { isAboutSomething, KEYWORDS, type Meaning, meaningOf } from "./names.ts";
import { type Span, secretAt, wordAt } from "./span.ts";
import { commandBefore, couldBeOperand, destroys, expandedVariables, takesOperands } from "./surroundings.ts";

const SCHEME = "(?:Bearer|Basic|Token|Bot|ApiKey) |base64:|pass:";
const BLANKS = String.raw`[ \t]{0,8}`;
/** What can stand between a name and its value: in code and data, in markup, in a pair of members, and in a command. */
const SEPARATORS = [
  String.raw`\\?["']?\]?${BLANKS}(?::=|=>|\?=|[:=])${BLANKS}`,
  ">",
  String.raw`["']?,?\s{1,32}["']?value["']?[:=]${BLANKS}`,
  String.raw`[ \t]{1,8}`,
].join("|");
const NAMED = new RegExp(
  String.raw`((?:${KEYWORDS})[\w-]{0,40})(${SEPARATORS})(\\?["']|)(${SCHEME}|)(?=[^\s"'])`,
  "gi",
);
const KEYWORD = new RegExp(KEYWORDS, "i");
const LONG_ASSIGNMENT = /(?<![\w-])([A-Z][A-Z\d_]{1,63})=(["']?)(?=[\w+/-]{32})/g;
/** With only a blank after it, a name is followed by its value in these places. */
const SETS = /(?:\b(?:set|setx|setenv|config|ENV)(?: -[\w-]{1,16}){0,2} |\b(?:login|user) \S{1,64}\s{1,16})\S{0,100}$/;
const LOOK_BACK = 160;

/** `variable` is `NAME=x` in capitals, `option` is `--name x` or `--name=x`, and `member` is any other pair. */
type Form = "variable" | "option" | "member";

/** `PASSWORD=x`, `--token x`, `"api_key": "x"`, `<password>x</password>` and `Authorization: Bearer x`. */
export function findNamed(text: string, spans: Span[]): void {
  let expanded: Set<string> | undefined;
  const isPutToUse = (name: string): boolean => {
    expanded ??= expandedVariables(text);
    return expanded.has(name) || expanded.has("!");
  };

  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match !== null; match = NAMED.exec(text)) {
    const [, end = "", separator = "", quote = "", scheme = ""] = match;
    const start = NAMED.lastIndex;
    const before = text.slice(Math.max(0, match.index - LOOK_BACK), match.index);
    const name = trailingName(before) + end;
    const isBare = separator.trim() === "";
    if (isBare && !name.startsWith("-") && !SETS.test(before)) continue;
    const meaning = meaningOf(name);
    if (!meaning) continue;

    const word = wordAt(text, start);
    const isJoined = !/\s/.test(separator + scheme);
    // In `key="Password" value="x"` the value is the next name.
    if (/^key$/i.test(name) && meaningOf(word)) continue;
    if (isJoined) NAMED.lastIndex += word.length;
    const span = secretAt(text, start, meaning.kind, quote);
    if (!span) continue;
    const form: Form = name.startsWith("-")
      ? "option"
      : separator === "=" && !/[a-z]/.test(name)
        ? "variable"
        : "member";
    const command = commandBefore(before);
    if (!fits(meaning, word, form, /[ :]$/.test(scheme), destroys(command))) continue;

    if (separator === ">") {
      if (!text.startsWith("</", span.end) || takesOperands(command)) continue;
    } else if (isJoined && separator === "=") {
      if (isPutToUse(name)) continue;
    } else {
      const isCode = quote === "" && scheme === "" && !isBare && looksLikeCode(word);
      const isRefspec = isJoined && separator === ":" && quote === "" && scheme === "" && !looksLikeKey(word);
      const isPassword = meaning.holds === "password" && (quote !== "" || /^--[\w-]*password$/.test(name));
      if (isCode || isRefspec || !(isPassword || looksSecret(word)) || couldBeOperand(command, isBare)) continue;
    }
    spans.push(span);
  }

  for (const { 0: whole, 1: name = "", index } of text.matchAll(LONG_ASSIGNMENT)) {
    const span = secretAt(text, index + whole.length, "key");
    if (span && looksLikeKey(text.slice(span.start, span.end)) && !isAboutSomething(name) && !isPutToUse(name))
      spans.push(span);
  }
}

/** The secret in the value of a JSON member such as `password`. No shell reads it, so it may have blanks and signs. */
export function secretUnder(key: string, value: string): Span | undefined {
  const meaning = key.length < 256 && value.length <= 16_384 && KEYWORD.test(key) ? meaningOf(key) : undefined;
  // A tool's `key` is what it acts on.
  if (!meaning || /^-*key$/i.test(key)) return undefined;
  const start = new RegExp(`^(?:${SCHEME})`, "i").exec(value)?.[0].length ?? 0;
  const secret = value.slice(start);
  const couldRun = /\$[({]|^\$\w+$|[`\n]|[;|&<>]\s|\s[-/~;|&<>]|^[-~.]/.test(secret) || /[;|&]\w+\s/.test(secret);
  if (couldRun || (secret.includes("/") && (secret.includes(".") || !looksLikeKey(secret)))) return undefined;
  const isLongEnough = meaning.holds === "password" || start > 0 ? secret.length > 0 : looksSecret(secret);
  const isSecret = isLongEnough && fits(meaning, secret, /[a-z]/.test(key) ? "option" : "variable", start > 0, false);
  return isSecret ? { start, end: value.length, kind: meaning.kind } : undefined;
}

function fits({ holds, kind }: Meaning, word: string, form: Form, hasScheme: boolean, isDestroying: boolean): boolean {
  if (holds === "password" || hasScheme) return true;
  if (holds === "credential")
    return !/^\d{1,7}$/.test(word) && !(isDestroying && form === "option" && looksLikeName(word));
  if (isDestroying && form !== "variable") return false;
  if (holds === "hint") return looksLikeKey(word) && !(form === "option" && kind === "key");
  if (form !== "variable") return looksGenerated(word) && !isUuid(word);
  return !looksLikeName(word) && (kind === "secret" || looksSecret(word));
}

function trailingName(text: string): string {
  let start = text.length;
  while (start > 0 && /[\w-]/.test(text[start - 1] as string)) start--;
  return text.slice(start);
}
