// Secrets that are known by their own form, or by that of the address or statement around them.
import { looksGenerated } from "./look.ts";
import { findByRuleSet } from "./rule-set.ts";
import { type Span, secretAt } from "./span.ts";

const SHAPES: Record<string, RegExp> = {
  "throughline-key": /tl_[\w-]{43}(?![\w-])/,
  jwt: /eyJ[\w-]{8,2048}\.eyJ[\w-]{4,16384}\.[\w-]{16,2048}/,
  "github-token": /gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255}/,
  "gitlab-token": /gl(?:pat|rt|dt)-[\w-]{20,128}/,
  // After that option it names the key to be changed, and is no use without its secret.
  "aws-key": /(?<!--access-key-id[ =]["']?)A[KS]IA[A-Z0-9]{16}(?!\w)/,
  "google-key": /AIza[\w-]{35}|ya29\.[\w-]{30,2048}|GOCSPX-[\w-]{28}/,
  "slack-token": /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,255}/,
  "stripe-key": /[sr]k_(?:live|test)_[A-Za-z0-9]{16,255}/,
  "webhook-secret": /whsec_[A-Za-z0-9+/]{24,128}={0,2}/,
  "vault-token": /hv[sbr]\.[\w-]{24,300}/,
  "api-key":
    /sk-(?:ant-|proj-|svcacct-|or-v1-)[\w-]{20,255}|SG\.[\w-]{22}\.[\w-]{43}|(?:sk-|hf_|gsk_|xai-|ntn_|sbp_|do[opr]_v1_|dapi)[A-Za-z0-9]{20,255}|(?:tskey-[a-z]{2,8}-|glsa_|figd_)[\w-]{30,200}/,
  "package-token": /npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,1024}|dckr_pat_[\w-]{20,64}/,
  "private-key": /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
};
const KINDS = Object.keys(SHAPES);
// A token also starts after the `\n` or `%20` of text that has been escaped once.
const TOKEN = new RegExp(
  `(?<![\\w-](?<!\\\\[nrt]|%[0-9A-F]{2}))(?:${Object.values(SHAPES)
    .map(({ source }) => `(${source})`)
    .join("|")})`,
  "g",
);
/** Every token has such a run in it, and most text has none. */
const LONG_RUN = /(?<![\w+-])[\w+-]{16}/;

const URL_USER = /:\/\/([\w.%+~-]{0,256})(?::([\w.+=%^!*~@-]{0,512}))?@(?=[\w[])/g;
const WEBHOOK =
  /(?:hooks\.slack\.com\/services\/T\w{1,20}\/B\w{1,20}\/|discord(?:app)?\.com\/api\/webhooks\/\d{1,24}\/|api\.telegram\.org\/bot\d{1,16}:)([\w-]{16,128})/g;
/** What leads up to a quoted password in SQL and PowerShell, and to any word after `Bearer`. */
const PHRASE =
  /\b(?:(?:identified(?: with \w{1,32})? by|password|ConvertTo-SecureString) {1,4}\\?(?:'|(?<!d )")|(Bearer) )/gi;

/** Places where only a generated word is a secret: a list of cookies, and a user that has no password. */
const COOKIES = /(?:\bCookie: ?| (?:-b|--cookie) ["']?)((?:[\w.-]{1,64}=[^\s;'"]{0,4096}(?:; ?)?){1,32})/gi;
const LONE_USER = / (?:-u|--user) ["']?(?=[\w-]{16,256}:(?:["'\s]|$))/g;
/** A line of a `.pgpass` file, up to its password. */
const PGPASS = /(?<![^\s"'])[\w.*-]{1,128}:(?:\d{2,5}|\*):[\w*-]{1,64}:[\w*-]{1,64}:/g;

const KEY_HEADER =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\r?\n(?:Proc-Type|DEK-Info): [\w,-]{1,80}){0,2}/g;
const KEY_LINE = /((?:\r?\n|(?:\\r)?\\n){1,2}[ \t]{0,16})([A-Za-z0-9+/]{2,4096}={0,2})(?=[\r\n"']|\\[rn]|$)/y;

export function findShapes(text: string, spans: Span[]): void {
  if (LONG_RUN.test(text)) findTokens(text, spans);
  if (text.includes("://")) findInUrls(text, spans);
  if (text.includes("PRIVATE KEY")) findPrivateKeys(text, spans);
}

export function findAfterPhrases(text: string, spans: Span[]): void {
  for (const { 0: whole, 1: bearer, index } of text.matchAll(PHRASE)) {
    const span = secretAt(text, index + whole.length, bearer ? "token" : "password");
    if (!span) continue;
    const isWhole = bearer ? looksGenerated(text.slice(span.start, span.end)) : /['"\\]/.test(text[span.end] ?? "");
    if (isWhole) spans.push(span);
  }
}

export function findInPlaces(text: string, spans: Span[]): void {
  const addIfGenerated = (start: number): void => {
    const span = secretAt(text, start, "token");
    if (span && looksGenerated(text.slice(start, span.end))) spans.push(span);
  };
  for (const { 0: whole, 1: pairs = "", index } of text.matchAll(COOKIES)) {
    const start = index + whole.length - pairs.length;
    for (const name of pairs.matchAll(/(?:^|; ?)[\w.-]+=/g)) addIfGenerated(start + name.index + name[0].length);
  }
  for (const { 0: whole, index } of text.matchAll(LONE_USER)) addIfGenerated(index + whole.length);
  for (const { 0: whole, index } of text.includes("pgpass") ? text.matchAll(PGPASS) : []) {
    const span = secretAt(text, index + whole.length, "password");
    if (span) spans.push(span);
  }
}

function findTokens(text: string, spans: Span[]): void {
  for (const match of text.matchAll(TOKEN)) {
    const kind = KINDS[match.findIndex((group, index) => index > 0 && group !== undefined) - 1] ?? "token";
    spans.push({ start: match.index, end: match.index + match[0].length, kind, certain: true });
  }
  for (const { 0: whole, 1: secret = "", index } of text.matchAll(WEBHOOK)) {
    const end = index + whole.length;
    spans.push({ start: end - secret.length, end, kind: "webhook-secret", certain: true });
  }
  findByRuleSet(text, spans);
}

function findInUrls(text: string, spans: Span[]): void {
  for (const { 1: user = "", 2: password, index } of text.matchAll(URL_USER)) {
    const start = index + "://".length;
    const end = start + user.length;
    // Beside a real password, the user is a name however it looks.
    const isToken =
      (!password || /^(?:x|x-oauth-basic)$/i.test(password)) && !user.includes(".") && looksGenerated(user);
    if (isToken) spans.push({ start, end, kind: "token" });
    else if (password) spans.push({ start: end + 1, end: end + 1 + password.length, kind: "password" });
  }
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
      span ??= { start: line.index + gap.length, end: 0, kind: "private-key", certain: true };
      span.end = KEY_LINE.lastIndex;
    }
    if (span !== undefined) spans.push(span);
  }
}
