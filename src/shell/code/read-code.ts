// What a Python or JavaScript text shows of its effects. It is a test of plain code: what it cannot follow is in doubt.
import { readJavaScript } from "./javascript.ts";
import { readPython } from "./python.ts";
import type { Shown } from "./signs.ts";

export type Language = "python" | "javascript";

export type CodeFacts = Omit<Shown, "strings"> & { paths: string[] };

const MAX_LENGTH = 128 * 1024;
const MAX_PATHS = 100;

const LEADS_OUT =
  /^(?:~|\.\.)(?:\/|$)|^\/(?:etc|home|Users|root|var|usr|opt|tmp|private|proc|sys|dev|mnt|srv|run|Volumes|Library)(?:\/|$)/;
const FILE_NAME = /^[\w.*@+{}$/-]*[./][\w*{}$-]+\/?$|^(?:id_\w+|kubeconfig|secrets)$/;
const SPELLS_OUT =
  /\b(?:chr|fromhex|b64decode|unhexlify|fromCharCode|fromCodePoint|atob)\b|\\x2[ef]|\\u002[ef]|\\05[67]|\[::-1\]/i;

export function readCode(text: string, language: Language): CodeFacts {
  const whole = text.slice(0, MAX_LENGTH).replace(/(["']) ?\+ ?\1/g, "");
  const { strings, ...shown } = language === "python" ? readPython(whole) : readJavaScript(whole);
  const isPath = (each: string): boolean =>
    each.length < 1024 && (LEADS_OUT.test(each) || (shown.opensFiles && FILE_NAME.test(each)));
  const paths = [...new Set(strings.filter(isPath))];
  let { doubt } = shown;
  if (text.length > MAX_LENGTH || paths.length > MAX_PATHS) doubt ??= "is too long to follow";
  // Many functions that read a file will read an address as well.
  if (shown.opensFiles && strings.some((each) => /^\w+:\/\//.test(each))) doubt ??= "names an address";
  if (shown.opensFiles && SPELLS_OUT.test(whole)) doubt ??= "may spell out a path";
  return { ...shown, doubt, paths: paths.slice(0, MAX_PATHS) };
}
