import type { IncomingMessage, ServerResponse } from "node:http";
import { parseCookie, stringifySetCookie } from "cookie";
import { authenticate } from "../../gate/access/authenticate.ts";
import { browserCredential, type SessionSecrets } from "../../gate/access/sign-ins.ts";
import type { Gate } from "../../gate/gate.ts";
import type { View } from "../../gate/view.ts";
import { forbidden } from "../../identity/access.ts";
import { sha256 } from "../../model/digest.ts";
import { INSTALLATION_HEADER } from "../../model/enrolment.ts";
import type { Credential } from "../../model/principal.ts";

/** Who sent a request: a program with its `Authorization` header, or a person signed in to the console. */
export async function authenticateRequest(gate: Gate, view: View, request: IncomingMessage): Promise<Credential> {
  const secrets = sessionSecretsOf(gate, request);
  const { authorization, [INSTALLATION_HEADER]: installation } = request.headers;
  const credential = await (secrets ? browserCredential(gate, view, secrets) : authenticate(gate, view, authorization));
  if (credential.keyId !== null) gate.sightings.note(credential.keyId, installation, gate.now());
  return credential;
}

/** Null unless the request has the console's header. The cookie alone counts for nothing. */
export function sessionSecretsOf(gate: Gate, request: IncomingMessage): SessionSecrets | null {
  const csrfToken = request.headers["x-csrf-token"];
  if (typeof csrfToken !== "string") return null;
  requireSameOrigin(request);
  return { cookie: parseCookie(request.headers.cookie ?? "")[cookieName(gate)] ?? "", csrfToken };
}

export function requireSameOrigin({ headers }: IncomingMessage): void {
  if ((headers["sec-fetch-site"] ?? "same-origin") !== "same-origin") {
    throw forbidden("Only the console's own pages may use a browser session.");
  }
}

/** A cookie of 0 seconds is removed. */
export function setSessionCookie(gate: Gate, response: ServerResponse, value: string, seconds: number): void {
  const attributes = { httpOnly: true, sameSite: "strict", secure: isSecure(gate), path: "/" } as const;
  response.setHeader(
    "set-cookie",
    stringifySetCookie({ name: cookieName(gate), value, maxAge: seconds, ...attributes }),
  );
}

/** The same on all servers of one ledger, and different for another gate on the same host. */
function cookieName(gate: Gate): string {
  const ledger = sha256(gate.ledger.signer.name).toString("hex").slice(0, 8);
  return `${isSecure(gate) ? "__Host-" : ""}throughline-${ledger}`;
}

function isSecure({ publicUrl }: Gate): boolean {
  return publicUrl.startsWith("https:");
}
