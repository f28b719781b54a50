// The authorization code flow with PKCE, for people in a browser.
import { sha256 } from "../model/digest.ts";
import { SetupError } from "../model/errors.ts";
import { isJsonObject } from "../model/json.ts";
import type { Credential } from "../model/principal.ts";
import { isSecureUrl } from "../model/secure-url.ts";
import { unauthenticated } from "./access.ts";
import { callerFrom } from "./claims.ts";
import { FETCH_TIMEOUT_MS, type Issuer } from "./issuer.ts";
import type { IssuerSettings } from "./issuer-settings.ts";

/** Random values that the browser keeps between leaving for the issuer and coming back. */
export type Attempt = { state: string; nonce: string; verifier: string; redirectUri: string };

export type SignIn = {
  issuer: string;
  label: string;
  /** Where to send the browser. */
  start(attempt: Attempt): Promise<string>;
  /** Who came back with this code. The caller has checked `state`. */
  finish(attempt: Attempt, code: string): Promise<Credential>;
};

export function signInWith(
  issuer: Issuer,
  client: NonNullable<IssuerSettings["signIn"]>,
  env: NodeJS.ProcessEnv,
): SignIn {
  const { clientId, clientSecretEnv, scope, label, tokenEndpoint } = client;
  const secret = clientSecretEnv && env[clientSecretEnv]?.trim();
  if (clientSecretEnv && !secret) throw new SetupError(`Set ${clientSecretEnv}, which signIn.clientSecretEnv names.`);
  const basic =
    secret && Buffer.from(`${encodeURIComponent(clientId)}:${encodeURIComponent(secret)}`).toString("base64");

  async function redeem({ verifier, redirectUri }: Attempt, code: string): Promise<unknown> {
    const fields = { grant_type: "authorization_code", code, code_verifier: verifier, redirect_uri: redirectUri };
    const response = await fetch(
      tokenEndpoint ?? (await issuer.discoverOwn("token_endpoint", "signIn.tokenEndpoint")),
      {
        method: "POST",
        headers: basic ? { authorization: `Basic ${basic}` } : {},
        body: new URLSearchParams({ ...fields, client_id: clientId }),
        redirect: "error",
        signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
      },
    );
    return response.json();
  }

  return {
    issuer: issuer.settings.issuer,
    label: label ?? new URL(issuer.settings.issuer).host,

    async start({ state, nonce, verifier, redirectUri }) {
      const url = new URL(await issuer.discover("authorization_endpoint"));
      if (!isSecureUrl(url.href)) throw issuer.unavailable("its authorization_endpoint is not https");
      const challenge = { code_challenge: sha256(verifier).toString("base64url"), code_challenge_method: "S256" };
      const fields = { response_type: "code", client_id: clientId, redirect_uri: redirectUri, scope, state, nonce };
      for (const [name, value] of Object.entries({ ...fields, ...challenge })) url.searchParams.set(name, value);
      return url.href;
    },

    async finish(attempt, code) {
      const answer = await redeem(attempt, code).catch((error: unknown) => {
        throw issuer.unavailable(error);
      });
      if (!isJsonObject(answer) || typeof answer.id_token !== "string") {
        throw unauthenticated("The issuer did not accept the sign-in. Start again.");
      }
      const claims = await issuer.verify(answer.id_token, clientId);
      if (claims.nonce !== attempt.nonce)
        throw unauthenticated("The issuer's answer is for another sign-in. Start again.");
      return callerFrom(issuer.settings, claims);
    },
  };
}
