// The authorization code flow with PKCE, for people in a browser, and the refreshing of what it gave.
import * as oidc from "openid-client";
import { messageOf, SetupError, type ThroughlineError } from "../model/errors.ts";
import type { Credential } from "../model/principal.ts";
import { isSecureUrl } from "../model/secure-url.ts";
import { unauthenticated } from "./access.ts";
import { type Claims, callerFrom, claimAt, ruleFor } from "./claims.ts";
import { FETCH_TIMEOUT_MS, type Issuer } from "./issuer.ts";
import type { IssuerSettings } from "./issuer-settings.ts";

/** Random values that the browser keeps between leaving for the issuer and coming back. */
export type Attempt = { state: string; nonce: string; verifier: string; redirectUri: string };

/** What the issuer put in the address that it sent the browser back to. */
export type Answer = { state: string; code: string; iss: string | null };

export type SignedIn = { credential: Credential; mayEnrol: boolean; refreshToken: string | null };

export type SignIn = {
  issuer: string;
  label: string;
  /** Whether any of its rules lets a person enrol a machine. */
  enrols: boolean;
  /** Where to send the browser. An enrolment also asks for a refresh token. */
  start(attempt: Attempt, enrols: boolean): Promise<string>;
  finish(attempt: Attempt, answer: Answer): Promise<SignedIn>;
  /** Who that is now. UNAVAILABLE says nothing of them, and any other error that they are no longer let in. */
  refresh(refreshToken: string): Promise<SignedIn>;
};

type Client = NonNullable<IssuerSettings["signIn"]>;

const MAX_DESCRIPTION_LENGTH = 500;

const ANOTHER_SIGN_IN = "The issuer's answer is for another sign-in. Start again.";

export function signInWith(issuer: Issuer, client: Client, env: NodeJS.ProcessEnv): SignIn {
  const { clientId, clientSecretEnv, label } = client;
  const secret = clientSecretEnv && env[clientSecretEnv]?.trim();
  if (clientSecretEnv && !secret) throw new SetupError(`Set ${clientSecretEnv}, which signIn.clientSecretEnv names.`);

  async function configure(endpoints: Partial<oidc.ServerMetadata>): Promise<oidc.Configuration> {
    const server = { ...(await issuer.metadata()), ...endpoints } as oidc.ServerMetadata;
    const configuration = new oidc.Configuration(server, clientId, undefined, authenticationAt(server, secret));
    configuration.timeout = FETCH_TIMEOUT_MS / 1000;
    // Each address has been held to https already, except on loopback.
    oidc.allowInsecureRequests(configuration);
    return configuration;
  }

  async function redeem(grant: (at: oidc.Configuration) => Promise<oidc.TokenEndpointResponse>): Promise<SignedIn> {
    const token_endpoint = client.tokenEndpoint ?? (await issuer.discoverOwn("token_endpoint", "signIn.tokenEndpoint"));
    const tokens = await grant(await configure({ token_endpoint })).catch(async (error: unknown) => {
      throw await explain(issuer, error);
    });
    if (tokens.id_token === undefined) throw issuer.unavailable("it gave no ID token");
    // The library relies on TLS for the token's origin. Its signature is checked here, as any other token's is.
    const signed = await issuer.verify(tokens.id_token, clientId).catch((error: unknown) => {
      throw issuer.unavailable(`its ID token is not accepted. ${messageOf(error).replace(/\.$/, "")}`);
    });
    const claims = { ...(await userInfo(signed, tokens.access_token)), ...signed };
    const mayEnrol = ruleFor(issuer.settings, claims).enrol === true;
    return { credential: callerFrom(issuer.settings, claims), mayEnrol, refreshToken: tokens.refresh_token ?? null };
  }

  /** OpenID Connect lets an issuer keep an address and groups out of the ID token, and give them only here. */
  async function userInfo(signed: Claims, accessToken: string): Promise<object> {
    const { personClaim } = issuer.settings;
    const { userinfo_endpoint: url } = await issuer.metadata();
    const isOwn =
      typeof url === "string" && URL.canParse(url) && new URL(url).origin === new URL(issuer.settings.issuer).origin;
    if (personClaim === undefined || claimAt(signed, personClaim) !== undefined || !isOwn) return {};
    return oidc.fetchUserInfo(await configure({}), accessToken, signed.sub as string).catch((error: unknown) => {
      throw issuer.unavailable(`its UserInfo endpoint failed (${messageOf(error)})`);
    });
  }

  return {
    issuer: issuer.settings.issuer,
    label: label ?? new URL(issuer.settings.issuer).host,
    enrols: issuer.settings.callers?.some(({ enrol }) => enrol) ?? false,

    async start({ state, nonce, verifier, redirectUri }, enrols) {
      const authorization_endpoint = await issuer.discover("authorization_endpoint");
      if (!isSecureUrl(authorization_endpoint)) throw issuer.unavailable("its authorization_endpoint is not https");
      const configuration = await configure({ authorization_endpoint });
      const isOffered = configuration.serverMetadata().scopes_supported?.includes("offline_access") ?? true;
      return oidc.buildAuthorizationUrl(configuration, {
        ...(enrols && (client.enrolParameters ?? { prompt: "consent" })),
        ...{ state, nonce, redirect_uri: redirectUri },
        scope: enrols && isOffered ? `${client.scope} offline_access` : client.scope,
        code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
        code_challenge_method: "S256",
      }).href;
    },

    finish(attempt, { state, code, iss }) {
      if (state !== attempt.state || (iss !== null && iss !== issuer.settings.issuer)) {
        throw unauthenticated(ANOTHER_SIGN_IN);
      }
      const address = new URL(`${attempt.redirectUri}?${new URLSearchParams({ state, code, ...(iss && { iss }) })}`);
      const checks = { expectedState: attempt.state, expectedNonce: attempt.nonce, pkceCodeVerifier: attempt.verifier };
      return redeem((configuration) => oidc.authorizationCodeGrant(configuration, address, checks));
    },

    refresh: (refreshToken) => redeem((configuration) => oidc.refreshTokenGrant(configuration, refreshToken)),
  };
}

/** One way and never two, as RFC 6749 demands: Basic, unless the issuer takes the secret only in the body. */
function authenticationAt(server: oidc.ServerMetadata, secret: string | undefined): oidc.ClientAuth {
  if (!secret) return oidc.None();
  const methods = server.token_endpoint_auth_methods_supported ?? [];
  if (methods.includes("client_secret_post") && !methods.includes("client_secret_basic")) {
    return oidc.ClientSecretPost(secret);
  }
  // The library's Basic also escapes "-", "_" and ".", which an issuer that does not decode the header would refuse.
  return (_server, { client_id }, _body, headers) =>
    headers.set("authorization", `Basic ${btoa(`${encodeURIComponent(client_id)}:${encodeURIComponent(secret)}`)}`);
}

/** Only `invalid_grant` is about the person. Any other refusal is of this server's client, or the issuer's own fault. */
async function explain(issuer: Issuer, failure: unknown): Promise<ThroughlineError> {
  let body: { error?: unknown; error_description?: unknown } | null = null;
  if (failure instanceof oidc.ResponseBodyError) body = failure;
  if (failure instanceof oidc.WWWAuthenticateChallengeError) {
    body = (await failure.response.json().catch(() => null)) as typeof body;
  }
  if (typeof body?.error !== "string") {
    const cause = failure instanceof Error && failure.cause instanceof Error ? failure.cause : failure;
    const { claim } = ((cause as Error).cause ?? {}) as { claim?: string };
    return claim === "nonce" ? unauthenticated(ANOTHER_SIGN_IN) : issuer.unavailable(cause);
  }
  const said = [body.error, body.error_description].filter(Boolean).join(": ").slice(0, MAX_DESCRIPTION_LENGTH);
  return body.error === "invalid_grant"
    ? unauthenticated(`The issuer did not accept the sign-in (${said}). Start again.`)
    : issuer.unavailable(`it refused this server's client (${said})`);
}
