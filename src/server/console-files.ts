import { existsSync, readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Handler } from "../api/http/endpoint.ts";
import { REPORT_STYLE_SOURCE } from "../audit/export/report/page.ts";
import { ThroughlineError } from "../model/errors.ts";
import { packagePath } from "../model/package-root.ts";

/** The addresses that the app draws itself. */
const PAGES =
  /^\/($|(sign-in|enrol|fleet|approvals|history|observed|findings|report|permissions|decisions|invocations|timeline|policies|keys|grants|marks|freezes)(\/|$))/;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // A report that the console opens to print is held to the console's policy.
  `style-src 'self' ${REPORT_STYLE_SOURCE}`,
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join("; ");

const HEADERS = {
  "content-security-policy": CONTENT_SECURITY_POLICY,
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  vary: "accept-encoding",
};

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

type File = { type: string; plain: Buffer; gzipped?: Buffer };

/** Serves the built console, and answers for every address that no other route has. */
export function consoleFiles(): Handler {
  let files: Map<string, File> | undefined;
  return ({ method, url = "", headers }, response) => {
    const path = url.split("?")[0] ?? "";
    files ??= readFiles(packagePath("dist/console"));
    const asset = files.get(path);
    const isKnown = asset !== undefined || PAGES.test(path);
    if ((method !== "GET" && method !== "HEAD") || !(isKnown || headers.accept?.includes("text/html"))) {
      throw new ThroughlineError("NOT_FOUND", "There is nothing here. The API is at /graphql.");
    }
    const file = asset ?? files.get("/index.html");
    if (!file) throw new ThroughlineError("NOT_FOUND", "The console is not built. Run `npm run build` and restart.");

    const isCompressed = /\bgzip\b/.test(headers["accept-encoding"] ?? "");
    if (isCompressed) file.gzipped ??= gzipSync(file.plain);
    const body = (isCompressed && file.gzipped) || file.plain;
    response.writeHead(isKnown ? 200 : 404, {
      ...HEADERS,
      "content-type": file.type,
      "content-length": body.length,
      ...(isCompressed && { "content-encoding": "gzip" }),
      // An asset's name holds a hash of its content.
      ...(asset && path.startsWith("/assets/") && { "cache-control": "public, max-age=31536000, immutable" }),
    });
    response.end(body);
  };
}

/** All at once, so that no request's path ever reaches the file system. */
function readFiles(directory: string): Map<string, File> {
  const names = existsSync(directory) ? readdirSync(directory, { recursive: true, encoding: "utf8" }) : [];
  return new Map(
    names.flatMap((name): [string, File][] => {
      const type = TYPES[extname(name)];
      return type ? [[`/${name.replaceAll("\\", "/")}`, { type, plain: readFileSync(join(directory, name)) }]] : [];
    }),
  );
}
