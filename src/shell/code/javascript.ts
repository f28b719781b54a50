import { captures, firstSign, type Shown, type Signs, wordSet } from "./signs.ts";

const COMPUTES = wordSet(`
  assert buffer crypto events fs os path perf_hooks querystring readline stream string_decoder test timers url util zlib
  acorn ajv chalk cheerio csv-parse date-fns dayjs glob graphql js-yaml json5 lodash marked nanoid papaparse prettier
  react react-dom semver sharp typescript uuid vitest yaml zod`);

// A quote in a regular expression would let code pass for a string, so these look at strings and comments too.
const SIGNS: Signs = [
  [
    "uses the network",
    /\b(?:fetch|XMLHttpRequest|WebSocket|EventSource|sendBeacon)\b|["'`](?:node:)?(?:https?|http2|net|tls|dgram|dns|axios|got|undici|ws|pg|postgres|mysql2?|mongodb|mongoose|(?:io)?redis|nodemailer|stripe|openai|dotenv|@aws-sdk|@prisma|@octokit|@supabase|https?:)["'`/]/,
  ],
  [
    "starts another process",
    /\b(?:child_process|worker_threads|Worker|execa|shelljs|execSync|spawn(?:Sync)?)\b|["'](?:node:)?(?:cluster|zx|bun)["']/,
  ],
  [
    "deletes or moves files",
    /\b(?:rm|rmdir|unlink|rename|f?truncate|symlink|l?chmod|l?chown|cp)(?:Sync)?\b|\blinkSync\b|\.link\(|\brimraf\b|\.delete\(\)/,
  ],
  ["reads the environment or a home directory", /\b(?:homedir|userInfo)\b|import\.meta\.env/],
  [
    "builds the code that it runs",
    /\b(?:eval|Function|globalThis|global|Reflect|Deno|createRequire|getBuiltinModule|mainModule)\b|[.["'`]constructor\b|\bBun\b(?!\.(?:file|write|version|argv)\b)|\b(?:vm|net|https?|http2|tls|dns|dgram|cluster|module|inspector|repl|wasi)\s*(?:\.(?!exports)[a-z]+\w*\s*\(|\[)|\brequire\b(?!\(["'][^"'\\]*["']\)|\.(?:resolve|main ===))|\bimport\s*\((?!["'][^"'\\]*["']\))|\]\s*(?:\?\.)?\(|\b(?:fs|this|self)\s*\[|\\u/,
  ],
  [
    "uses more of the process than its arguments",
    /\bprocess\b(?!\.(?:argv|std\w+|exit|exitCode|cwd|versions?|platform|arch|pid|hrtime|memoryUsage|uptime|nextTick|on)\b| [a-z]{3})/,
  ],
];

const VARIABLE = /\bprocess\.env(?:\.(\w+)|\[["'](\w+)["']\])/g;
const MODULE = /(?:\b(?:require|import)\(|\b(?:from|import)\s*)["']([^"'\s]+)["']/g;

export function readJavaScript(text: string): Shown {
  const modules = captures(MODULE, text).map((name) => name.replace(/^node:/, ""));
  const isData = (name: string): boolean => name.endsWith(".json");
  const body = text.replace(MODULE, (found, name: string) => (isData(name) ? found : ""));
  return {
    doubt: firstSign(SIGNS, text.replace(VARIABLE, "variable")),
    modules: modules.filter((name) => !isData(name) && !COMPUTES.has(name.split("/")[0] ?? "")),
    variables: captures(VARIABLE, text),
    strings: captures(/["'`]([/~][^"'`\n]*|[^"'`\s]+)(?=["'`])/g, body),
    opensFiles: /\bfs\b|[fF]ile|sharp|glob/.test(text) || modules.some(isData),
    writesFiles: /(?:write|append|copy|to)File|WriteStream|Bun\.write|\bopen(?:Sync)?\b|mkdir/.test(text),
  };
}
