// An approver sees only the redacted text, so a secret here is one word that a shell gives no meaning to: never a
// blank, an operator, an expansion or a path. Where a word could be either a secret or an argument, it stays visible.

export type Span = { start: number; end: number; kind: string };

const SHAPES: Record<string, RegExp> = {
  "throughline-key": /tl_[\w-]{43}(?![\w-])/,
  jwt: /eyJ[\w-]{8,2048}\.eyJ[\w-]{4,16384}\.[\w-]{16,2048}/,
  "github-token": /gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255}/,
  "gitlab-token": /gl(?:pat|rt|dt)-[\w-]{20,128}/,
  "aws-key": /A[KS]IA[A-Z0-9]{16}(?!\w)/,
  "google-key": /AIza[\w-]{35}|ya29\.[\w-]{30,2048}/,
  "slack-token": /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,255}/,
  "stripe-key": /[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}/,
  "webhook-secret": /whsec_[A-Za-z0-9+/]{24,128}={0,2}/,
  "api-key":
    /sk-(?:ant-|proj-|svcacct-)[\w-]{20,255}|sk-[A-Za-z0-9]{20,255}|SG\.[\w-]{22}\.[\w-]{43}|hf_[A-Za-z0-9]{30,64}/,
  "package-token": /npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,1024}|dckr_pat_[\w-]{20,64}/,
};
const KINDS = Object.keys(SHAPES);
// A token also starts after the `\n` or `%20` of text that has been escaped once.
const TOKEN = new RegExp(
  `(?<![\\w-](?<!\\\\[nrt]|%[0-9A-F]{2}))(?:${Object.values(SHAPES)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);

const NAME = `passw(?:or)?d|passphrase|(?<![a-z])pass|_pwd|secret|token|credentials?|authorization|_auth|cookie|(?:api|access|account|secret|private|signing|encryption|master)[_-]?key`;
const SCHEME = "(?:Bearer|Basic|Token) ";
const NAMED = new RegExp(
  String.raw`(${NAME})(\\?["']?[ \t]{0,8}[:=][ \t]{0,8}|[ \t]{1,8})(\\?["']|)(${SCHEME}|)(?=[\w+%^!*])`,
  "gi",
);
/** It stops before `@host.name`, which says where something goes. */
const WORD_AT = /(?:[\w.+=%^!#*~/-]|@(?![\w-]{1,63}[.:])){1,4096}/y;
const SECRET_KEY = new RegExp(`(?:${NAME})$`, "i");

const URL_PASSWORD = /:\/\/[\w.%+~-]{0,256}:([\w.+=%^!*~@-]{1,512})@(?=[\w[])/g;
const SLACK_WEBHOOK = /hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\/(\w{16,64})/g;
/** Short options mean a password only to particular programs. */
const SHORT_OPTION =
  /\b(?:curl [^\n;&|]{0,200}?(?<= )(?:-u ?|--user[ =])["']?[\w.@-]{1,64}:|(?:mysql|mysqldump|mariadb) [^\n;&|]{0,200}?(?<= )-p["']?|(?:sshpass|docker login(?: [\w.@:-]{1,64}){0,3}) -p ?["']?)([\w+%^!*][\w.+=%^!#*@-]{2,255})/g;

const KEY_HEADER =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\r?\n(?:Proc-Type|DEK-Info): [\w,-]{1,80}){0,2}/g;
const KEY_LINE = /((?:\r?\n|(?:\\r)?\\n){1,2}[ \t]{0,16})([A-Za-z0-9+/]{2,4096}={0,2})(?=[\r\n"']|\\[rn]|$)/y;

/** Every secret has one of these in it or just before it, and most text has none. */
const HINT =
  /pass|pwd|secret|token|key|credential|auth|cookie|:\/\/|curl |mysql|mariadb|login|tl_|eyJ|gh[pousr]_|_pat_|gl(?:pat|rt|dt)-|A[KS]IA|AIza|ya29|xox|xapp|[sr]k[_-]|whsec_|SG\.|hf_|npm_|pypi-|slack/i;

export function findSecrets(text: string): Span[] {
  const spans: Span[] = [];
  if (text.length < 8 || !HINT.test(text)) return spans;
  for (const match of text.matchAll(TOKEN)) {
    const kind = KINDS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1] ?? "token";
    spans.push({ start: match.index, end: match.index + match[0].length, kind });
  }
  findPrivateKeys(text, spans);
  findNamed(text, spans);
  for (const [expression, kind, after] of [
    [URL_PASSWORD, "password", 1],
    [SHORT_OPTION, "password", 0],
    [SLACK_WEBHOOK, "webhook-secret", 0],
  ] as const) {
    for (const { 0: whole, 1: secret = "", index } of text.matchAll(expression)) {
      const end = index + whole.length - after;
      if (expression !== SHORT_OPTION || !/@[\w-]+\./.test(secret))
        spans.push({ start: end - secret.length, end, kind });
    }
  }
  return spans;
}

/** The secret in the value of a JSON member such as `password`. No shell reads it, so it may have blanks and signs. */
export function secretUnder(key: string, value: string): Span | undefined {
  const name = key.length < 256 ? SECRET_KEY.exec(key)?.[0] : undefined;
  if (name === undefined || value.length > 16_384) return undefined;
  const start = new RegExp(`^${SCHEME}`, "i").exec(value)?.[0].length ?? 0;
  const secret = value.slice(start);
  const kind = kindOf(name);
  const couldRun = /\$[({]|^\$\w+$|[`\n]|[;|&<>]\s|\s[-/~;|&<>]|^[-~.]/.test(secret) || /[;|&]\w+\s/.test(secret);
  if (couldRun || (secret.includes("/") && !isRandom(secret))) return undefined;
  const isSecret = kind === "password" || start > 0 ? secret.length > 0 : looksSecret(secret);
  return isSecret ? { start, end: value.length, kind } : undefined;
}

function kindOf(name: string): string {
  if (/pass|pwd/i.test(name)) return "password";
  return /key$/i.test(name) ? "key" : /secret/i.test(name) ? "secret" : "token";
}

/** Base64 has slashes, as a path has. Unlike a path it has no dot, and mixes both cases with digits. */
function isRandom(word: string): boolean {
  return (
    /^(?!\/)(?!.*\/{3})[A-Za-z0-9+/]{20,}={0,2}$/.test(word) &&
    /[a-z]/.test(word) &&
    /[A-Z]/.test(word) &&
    /\d/.test(word)
  );
}

/** False for a short plain word, which is as likely to be a branch, a directory or a program. */
function looksSecret(word: string): boolean {
  return word.length >= 12 || (word.length >= 6 && /[\d@!#%^]/.test(word));
}

function findPrivateKeys(text: string, spans: Span[]): void {
  for (const header of text.matchAll(KEY_HEADER)) {
    let span: Span | undefined;
    KEY_LINE.lastIndex = header.index + header[0].length;
    for (let line = KEY_LINE.exec(text); line !== null; line = KEY_LINE.exec(text)) {
      const [, gap = "", body = ""] = line;
      // `reboot` and `/sbin/halt` are base64 too.
      const isMixed = /[A-Z]/.test(body) && !body.includes("////") && (body.length >= 60 || !body.startsWith("/"));
      if (!body.endsWith("=") && !isMixed) break;
      span ??= { start: line.index + gap.length, end: 0, kind: "private-key" };
      span.end = KEY_LINE.lastIndex;
    }
    if (span !== undefined) spans.push(span);
  }
}

/** `PASSWORD=x`, `--token x`, `"api_key": "x"` and `Authorization: Bearer x`. */
function findNamed(text: string, spans: Span[]): void {
  let expanded: Set<string> | undefined;
  NAMED.lastIndex = 0;
  for (let match = NAMED.exec(text); match !== null; match = NAMED.exec(text)) {
    const [, name = "", separator = "", quote = "", scheme = ""] = match;
    const start = NAMED.lastIndex;
    const before = text.slice(Math.max(0, match.index - 160), match.index);
    const fullName = trailingName(before) + name;
    const isBare = separator.trim() === "";
    if (isBare && !fullName.startsWith("--")) continue;

    WORD_AT.lastIndex = start;
    const word = WORD_AT.exec(text)?.[0] ?? "";
    const isJoined = !/[ \t]/.test(separator + scheme);
    if (isJoined) NAMED.lastIndex += word.length;
    if (!isOpaque(word) || /[([]/.test(text[start + word.length] ?? "")) continue;

    if (isJoined && separator === "=") {
      expanded ??= expandedVariables(text);
      if (expanded.has(fullName) || expanded.has("!")) continue;
    } else {
      const isCode = quote === "" && scheme === "" && !isBare && /^[A-Za-z_]+$/.test(word) && /[A-Z_]/.test(word);
      const isRefspec = isJoined && separator === ":";
      const isQuotedPassword = quote !== "" && !isBare && kindOf(name) === "password";
      if (isCode || isRefspec || !(isQuotedPassword || looksSecret(word)) || couldBeOperand(before, isBare)) continue;
    }
    spans.push({ start, end: start + word.length, kind: kindOf(name) });
  }
}

function trailingName(text: string): string {
  let start = text.length;
  while (start > 0 && /[\w-]/.test(text[start - 1] as string)) start--;
  return text.slice(start);
}

/** False for a path, a file's or host's name, and a plain setting. */
function isOpaque(word: string): boolean {
  if (word.length < 3 || /^(?:true|false|null|none|undefined|\*+)$/i.test(word)) return false;
  if (word.includes("/")) return isRandom(word);
  return !/\.[a-z]{1,5}$/.test(word) && !/^[A-Za-z_]+(?:\.[A-Za-z_]+)+$/.test(word);
}

const TAKES_OPERANDS =
  /(?:^|[\s(/])(?:rm|rmdir|mv|cp|ln|cat|tee|chmod|chown|shred|tar|zip|grep|sed|find|git|scp|rsync|kill|pkill|xargs|eval|for|--)\s/;

/** In `rm -- --token old2024` or `env -u --token python3`, what follows the "option" is an argument like any other. */
function couldBeOperand(before: string, isOption: boolean): boolean {
  const command = before.slice(Math.max(...["\n", ";", "|", "&"].map((end) => before.lastIndexOf(end))) + 1);
  if (TAKES_OPERANDS.test(command.replace(/\b(?:npm|pnpm|yarn) .*/, ""))) return true;
  return isOption && /(?:\s-[A-Za-z]\s{1,8}|\\\s)--[\w-]{0,64}$/.test(command);
}

/** Variables whose value is put to some use other than being sent as a credential: `TOKEN=src; rm -r $TOKEN`. */
function expandedVariables(text: string): Set<string> {
  const names = new Set<string>();
  for (const match of text.matchAll(/(?:\$\{?|printenv )(!|\w{1,128})/g)) {
    const before = text.slice(Math.max(0, match.index - 160), match.index);
    const isCredential = /(?:Bearer |Basic |token |(?:key|token): ?|(?:key|token|password|secret)=|--password )["']?$/i;
    if (!isCredential.test(before.slice(-16)) || couldBeOperand(before, false)) names.add(match[1] as string);
  }
  return names;
}
