import { DIGITS, type Word, withText } from "../syntax/word.ts";
import { type Arguments, type CompiledUsage, type Option, takesValue } from "./usage.ts";

export const UNKNOWN_ARGUMENT = "an argument is not known";

/** Splits arguments as getopt_long would: clusters, attached values, abbreviations and `--`. */
export function parseArguments(usage: CompiledUsage, words: readonly Word[]): Arguments {
  const parsed: Arguments = { options: [], operands: [] };
  const leading = usage.leading === true || usage.subcommands !== undefined;
  let optionsEnded = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    if (optionsEnded || !word.text.startsWith("-") || word.text === "-") {
      // What follows a wrapper or a subcommand is parsed again, by the rules of the program that it belongs to.
      if (!word.known && !leading && (!optionsEnded || word.splits)) parsed.unclear ??= UNKNOWN_ARGUMENT;
      parsed.operands.push(word);
      optionsEnded ||= leading;
    } else if (word.text === "--") {
      parsed.separator = parsed.operands.length;
      optionsEnded = true;
    } else {
      const options = splitOption(usage, word);
      const last = options.at(-1) as Option;
      const isAttached = last.value !== undefined;
      if (!isAttached && last.role !== undefined && takesValue(last.role)) last.value = words[++index];
      for (const option of options) parsed.options.push(option);
      if (last.role === undefined && !isAttached) parsed.certain ??= parsed.operands.length;

      const isVague = !word.known || (word.glob === true && !word.text.endsWith(DIGITS.text));
      const isPlainText = last.role === "text" || last.role === "pattern";
      if ((isVague && !isAttached) || last.value?.splits || (last.value?.known === false && !isPlainText)) {
        parsed.unclear ??= UNKNOWN_ARGUMENT;
      }
      if (word.known && leading && options.some(({ role, value }) => role === undefined && value === undefined)) {
        parsed.unclear = "it has an option that is not known";
      }
    }
  }
  return parsed;
}

function splitOption(usage: CompiledUsage, word: Word): Option[] {
  const { text } = word;
  const equals = text.indexOf("=");
  const name = equals < 0 ? text : text.slice(0, equals);
  const isLong = text.startsWith("--") || (name.length > 2 && usage.roles.has(name));
  if (isLong || usage.longOptions) {
    if (/[$`*?[]/.test(name) && (!word.known || word.glob)) return [{ name }];
    const full = usage.roles.has(name) ? name : expandAbbreviation(usage, name);
    const value = equals < 0 ? undefined : withText(word, text.slice(equals + 1));
    return [{ name: full, role: usage.roles.get(full), value }];
  }
  const options: Option[] = [];
  // No real cluster is longer than the alphabet in both cases.
  for (let index = 1; index < Math.min(text.length, 64); index++) {
    const letter = `-${text[index]}`;
    const role = usage.roles.get(letter);
    const rest = text.slice(index + 1);
    if (!word.known && /[$`]/.test(letter)) return [{ name: text }];
    if (letter === usage.attached) return [...options, { name: letter, role: "flag" }];
    if (role !== undefined && takesValue(role) && rest !== "") {
      return [...options, { name: letter, role, value: withText(word, rest) }];
    }
    options.push({ name: letter, role });
  }
  return text.length > 64 ? [{ name: "a very long option", role: "unsafe" }] : options;
}

/** Most parsers accept `--har` for `--hard`. Only options that matter are tried, so a mistake here errs towards asking. */
function expandAbbreviation(usage: CompiledUsage, name: string): string {
  if (usage.longOptions) return [`-${name}`, name.slice(1)].find((other) => usage.roles.has(other)) ?? name;
  let found = name;
  for (const [option, role] of usage.roles) {
    if (role === "text" || role === "flag" || !option.startsWith(name)) continue;
    if (role === "unsafe") return option;
    found = option;
  }
  return found;
}
