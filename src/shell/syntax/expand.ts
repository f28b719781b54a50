import type { ParameterExpansionPart, Word as SyntaxWord, WordPart } from "unbash";
import { WILDCARD } from "../paths.ts";
import type { Scope } from "./scope.ts";
import { apart, doubt, expose, type Shell, spend, spendOnText } from "./shell.ts";
import { DIGITS, isNumeric, literal, pattern, unknown, type Word, withText } from "./word.ts";

/** The values that one piece of a word can take, and whether blanks in them separate words. */
type Piece = { values: readonly Word[]; splits?: boolean };

/** The arguments that a word becomes. Commands inside it are read on the way. */
export function expandWord(shell: Shell, scope: Scope, word: SyntaxWord): Word[] {
  spendOnText(shell, word.text);
  // In zsh `=git` is the path of that program.
  if (/^=[A-Za-z]/.test(word.text)) return [unknown(word.text)];
  if (word.parts === undefined) return [literal(word.value)];
  const pieces = word.parts.flatMap((part) => piecesOf(shell, scope, part, false));
  if (readsOtherwiseInZsh(scope, word.text)) return [unknown(word.text)];
  const words = join(shell, pieces);
  if (!pieces.some(({ splits }) => splits)) return words;
  // Blanks that were quoted would be split here too, which is right only when the word has no others.
  if (pieces.length > 1) return [{ ...unknown(word.text), splits: true }];
  const split = words.flatMap((each) => each.text.split(/[ \t\n]+/).flatMap((text) => (text ? { ...each, text } : [])));
  spend(shell, split.length >> 2);
  return split;
}

/** zsh takes `$f:h` for the directory of `$f`, and `$f[2,4]` for a part of it. `$=f` and `$~f` split and match. */
function readsOtherwiseInZsh({ variables }: Scope, text: string): boolean {
  const unquoted = text.replace(/^'[^']*'$/, "");
  const found = [
    ...unquoted.matchAll(/(?<!\\)\$(?:[=~^]([A-Za-z_]\w*)|([A-Za-z_]\w*)(?::(?:[htreaAP](?!\w)|g?s\/)|\[[\d-]))/g),
  ];
  return found.some(([, flagged, modified = ""]) => variables.has(flagged ?? modified));
}

/** The one value of a word that is neither split nor matched against files, such as the right of an assignment. */
export function expandValue(shell: Shell, scope: Scope, word: Pick<SyntaxWord, "parts" | "text" | "value">): Word {
  spendOnText(shell, word.text);
  if (word.parts === undefined) return literal(word.value);
  const pieces = word.parts.flatMap((part) => piecesOf(shell, scope, part, true));
  const [only, second] = join(shell, pieces);
  return only === undefined || second !== undefined || (word.text.length < 200 && readsOtherwiseInZsh(scope, word.text))
    ? unknown(word.text)
    : only;
}

/** Arithmetic evaluates a variable's value as an expression, and a subscript in that value can run a command. */
export function checkArithmetic(shell: Shell, scope: Scope, text: string): void {
  spend(shell, text.length >> 5);
  const names = text.match(/[A-Za-z_]\w*/g) ?? [];
  const isNumber = (name: string): boolean => {
    const value = scope.variables.get(name);
    return value === undefined ? name !== "_" : value.known && /^(?:-?\d*|\[0-9\]\*)$/.test(value.text);
  };
  if (/[`[]|\$[^A-Za-z_?#${]|\$\{(?!#?\w+\})/.test(text) || !names.every(isNumber)) {
    doubt(shell, text, "arithmetic on a value that may not be a number can run commands");
  } else if (/(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/.test(text)) {
    // A counter is harmless. A number in PATH or in a variable that is later used as a path is not.
    const isCounter = (name: string): boolean => scope.variables.has(name) || /^[a-z]$/.test(name);
    if (!names.every(isCounter)) doubt(shell, text, "it assigns to a variable inside arithmetic");
  }
}

function join(shell: Shell, pieces: readonly Piece[]): Word[] {
  let words: Word[] = [literal("")];
  for (const { values } of pieces) {
    spend(shell, words.length * values.length);
    words = words.flatMap((head) => values.map((tail) => concatenate(shell, head, tail)));
  }
  return words;
}

function concatenate(shell: Shell, head: Word, tail: Word): Word {
  // `~` stands for a directory only at the start of a path.
  const strayHome = tail === HOME && /[^=:\s]/.test(head.text.slice(-1));
  const word: Word = { text: head.text + tail.text, known: head.known && tail.known && !strayHome };
  spend(shell, word.text.length >> 10);
  if (head.glob || tail.glob) word.glob = true;
  if (head.splits || tail.splits) word.splits = true;
  if (!word.known && !strayHome && (head.known || head.tame) && (tail.known || tail.tame)) word.tame = true;
  return word;
}

const HOME: Word = literal("~");

function piecesOf(shell: Shell, scope: Scope, part: WordPart, quoted: boolean): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ values: [literal(part.value)] }];
    case "DoubleQuoted":
    case "LocaleString":
      return part.parts.flatMap((child) => piecesOf(shell, scope, child, true));
    case "Glob": {
      const inner = (part.parts ?? []).flatMap((child) => piecesOf(shell, scope, child, true));
      const isPlain = inner.every(({ values }) => values.every(({ known, text }) => known && !text.includes("/")));
      return [{ values: [isPlain ? (quoted ? literal : pattern)(part.value) : unknown(part.text)] }];
    }
    case "BraceExpansion":
      for (const child of part.parts ?? []) piecesOf(shell, scope, child, true);
      return [{ values: braces(part.text, quoted) }];
    case "SimpleExpansion":
      return [substitute(lookUp(shell, scope, part.text.slice(1)), part.text, quoted)];
    case "ParameterExpansion":
      return [substitute(parameter(shell, scope, part), part.text, quoted)];
    case "CommandExpansion": {
      if (part.text.startsWith("${")) doubt(shell, part.text, "it runs a substitution in the current shell");
      const { output } = apart(shell, () => shell.script(part.text, scope, () => part.script));
      const lines = output?.text === undefined ? output?.lines : [literal(output.text.replace(/\n{1,64}$/, ""))];
      return [substitute(lines, part.text, quoted)];
    }
    case "ProcessSubstitution":
      apart(shell, () => shell.script(part.text, { ...scope, input: undefined }, () => part.script));
      return [{ values: [literal("/dev/fd/63")] }];
    case "ArithmeticExpansion":
      checkArithmetic(shell, scope, withCounts(shell, scope, part.text.replace(/^\$(?:\(\(|\[)/, "")));
      readSubstitutions(shell, scope, part.text.slice(2));
      return [{ values: [DIGITS] }];
    default:
      // In zsh the same syntax is a glob qualifier, which can run commands.
      for (const child of part.parts ?? []) piecesOf(shell, scope, child, true);
      doubt(shell, part.text, "it uses an extended pattern");
      return [{ values: [unknown(part.text)] }];
  }
}

/** Puts a number in the place of each plain substitution that prints one, as in `$((100 - $(wc -l < a)))`. */
function withCounts(shell: Shell, scope: Scope, text: string): string {
  return text.replace(/\$\(([^()`#\\]{1,300})\)/g, (whole, command: string) => {
    const lines = apart(shell, () => shell.script(command, scope)).output?.lines;
    return lines?.length === 1 && lines.every(isNumeric) ? "0" : whole;
  });
}

/** Finds the commands in text that is in doubt already, so that a denied one is still denied. */
export function readSubstitutions(shell: Shell, scope: Scope, text: string): void {
  if (/\$\(|`/.test(text)) apart(shell, () => shell.script(`: <<THROUGHLINE\n${text}\nTHROUGHLINE`, scope));
}

function substitute(values: readonly Word[] | undefined, source: string, quoted: boolean): Piece {
  if (values === undefined || values.length === 0 || values.some(({ known }) => !known)) {
    if (
      values?.length === 1 &&
      values[0]?.tame &&
      !/[\s*?[]/.test(values[0].text.replace(/\$\((?:.*\)|(.*))/s, "$1"))
    ) {
      return {
        values: [
          {
            ...unknown(/^\$/.test(values[0].text) && !values[0].text.includes(":") ? source : values[0].text),
            tame: true,
          },
        ],
      };
    }
    return { values: [{ ...unknown(source), splits: !quoted || source.includes("@") }] };
  }
  if (quoted) return { values };
  return {
    values: values.map((value) => (WILDCARD.test(value.text) ? pattern(value.text) : value)),
    splits: values.some(({ text }) => text === "" || /[ \t\n]/.test(text)),
  };
}

function lookUp(shell: Shell, scope: Scope, name: string): Word[] | undefined {
  const value = scope.variables.get(name);
  if (value?.known || value?.tame) return [value];
  if (value === undefined && name === "HOME") return [HOME];
  if (value === undefined && name === "PWD") return workingDirectory(scope);
  if (/^(?:[?$!#]|RANDOM)$/.test(name)) return [DIGITS];
  // A variable that the script set on one branch only may still hold what the environment gave it.
  if (/^[A-Za-z_]/.test(name)) expose(shell, name);
  return undefined;
}

export function workingDirectory({ directories }: Scope): Word[] | undefined {
  const [only] = directories;
  return directories.length === 1 && typeof only === "string" ? [literal(only)] : undefined;
}

function parameter(shell: Shell, scope: Scope, part: ParameterExpansionPart): Word[] | undefined {
  const { operation, index, prefix } = part;
  const value = lookUp(shell, scope, part.parameter);
  if (index !== undefined && !/^[@*]$/.test(index.text)) checkArithmetic(shell, scope, index.text);
  if (operation?.type === "Slice")
    checkArithmetic(shell, scope, `${operation.offset.text} ${operation.length?.text ?? ""}`);

  const isPlain = operation === undefined || /^(?:Default|Remove|Replace|Slice|CaseModification)$/.test(operation.type);
  if (prefix === "!" || !isPlain || operation?.operator.endsWith("=")) {
    doubt(shell, part.text, "this form of expansion can set variables or run commands");
  }
  for (const child of [index, ...Object.values(operation ?? {})]) {
    if ((child as SyntaxWord | undefined)?.type === "Word") expandValue(shell, scope, child as SyntaxWord);
  }
  if (prefix === "#" || (part.parameter === "PIPESTATUS" && operation === undefined)) return [DIGITS];
  const [only] = value ?? [];
  const cut = value?.length === 1 && only?.known && prefix === undefined ? shortened(only, part.text) : undefined;
  if (cut !== undefined) return [cut];
  const keepsValue = operation === undefined || (/^:?[-?]$/.test(operation.operator) && value?.[0]?.text !== "");
  return keepsValue && index === undefined && prefix === undefined ? value : undefined;
}

/** `${f%.md}`, `${f#src/}`, `${f##*\/}` and `${f:0:2}`, where the result is certain. */
function shortened(value: Word, source: string): Word | undefined {
  const { text, glob } = value;
  const [, operator, operand = ""] = /^\$\{\w+(%%?|##?|:)([\w./:*-]+)\}$/.exec(source) ?? [];
  if (operator === "##" && operand === "*/" && !text.endsWith("**"))
    return withText(value, text.slice(text.lastIndexOf("/") + 1));
  if (operator === "%" && operand === ".*" && /\.\w+$/.test(text)) return withText(value, text.replace(/\.\w+$/, ""));
  if (operator === undefined || operand.includes("*")) return undefined;
  if (operator === ":") {
    const [, start, length] = /^(0|[1-9]\d*)(?::([1-9]\d*))?$/.exec(operand) ?? [];
    return start === undefined || glob || !/^[\w-]+$/.test(text)
      ? undefined
      : literal(text.slice(Number(start)).slice(0, Number(length ?? text.length)));
  }
  const isThere = operator[0] === "%" ? text.endsWith(operand) : text.startsWith(operand);
  if (!isThere) return glob || text.startsWith("~") ? undefined : value;
  return withText(value, operator[0] === "%" ? text.slice(0, -operand.length) : text.slice(operand.length));
}

function braces(text: string, quoted: boolean): Word[] {
  const body = text.slice(1, -1);
  if (/[{}'"\\$`]/.test(body)) return [{ ...unknown(text), splits: true }];
  if (quoted) return [literal(text)];
  if (/^\d+\.\.\d+(?:\.\.\d+)?$/.test(body)) return [DIGITS];
  if (!body.includes(",")) return [/^\w+$/.test(body) ? literal(text) : { ...unknown(text), splits: true }];
  return body.split(",").map((choice) => (WILDCARD.test(choice) ? pattern(choice) : literal(choice)));
}
