import { z } from "zod";

function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127(\.\d+){3}$/.test(hostname);
}

/** Whether what is sent there, and what comes back, is safe from the network in between. */
export function isSecureUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const url = new URL(text);
  return url.username === "" && (url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url)));
}

export const secureUrlSchema = z
  .string()
  .refine(isSecureUrl, "must be an https URL with no user name; plain http is for loopback only");
