import { resolve } from "node:path";
import { ThroughlineError } from "../model/errors.ts";

/** The way to an https address: through a proxy or directly, and with a private authority's certificates or without. */
export type Route = { proxy?: string; caFile?: string };

/** What the environment says. Plain http never goes through a proxy, which could read the key and forge the answer. */
export function routeFrom(env: NodeJS.ProcessEnv, url: URL): Route {
  if (url.protocol !== "https:") return {};
  const proxy = (env.https_proxy || env.HTTPS_PROXY)?.trim();
  const caFile = env.NODE_EXTRA_CA_CERTS;
  return {
    ...(proxy && !isExempt(url, env.no_proxy || env.NO_PROXY || "") && { proxy }),
    ...(caFile && { caFile: resolve(caFile) }),
  };
}

export function proxyUrl(text: string): URL {
  const address = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  // The text is not shown, since it may hold a password.
  throw new ThroughlineError("BAD_USER_INPUT", "HTTPS_PROXY must be an http or https URL like http://proxy:3128.");
}

/** An IPv6 address without its brackets. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, "");
}

function isExempt(url: URL, noProxy: string): boolean {
  const names = [hostOf(url), url.hostname, `${url.hostname}:${url.port || 443}`];
  return noProxy.split(/[\s,]+/).some((entry) => {
    const domain = entry.toLowerCase().replace(/^\*?\./, "");
    return entry === "*" || (domain !== "" && names.some((name) => `.${name}`.endsWith(`.${domain}`)));
  });
}
