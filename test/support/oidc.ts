import { createHash, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const CLIENT_ID = "throughline";

const REDIRECT_URI = "http://127.0.0.1/callback";
const LOGIN_PAGE = `<!doctype html><html lang="en"><title>Sign in</title>
  <form method="post"><label>Account <input name="account"></label><button>Sign in</button></form></html>`;

function newSigningKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return { ...privateKey.export({ format: "jwk" }), kid: randomUUID() };
}

/**
 * A real oidc-provider on loopback, with one public client. `accounts` maps each account's id to its claims. Its login
 * page has a field labelled Account and a Sign in button. It accepts a redirect to any port of 127.0.0.1 whose path
 * is among `redirectPaths`. With `clientSecret` the client is a confidential one. With `scopes`, which maps each to its
 * claims, those are given only by UserInfo, as the specification has it.
 */
export async function startOidcProvider({ accounts, redirectPaths = [], clientSecret, scopes, idTokenSeconds = 600 }) {
  let handle: ReturnType<Provider["callback"]>;
  let provider: Provider;
  const [requests, tokenRequests] = [[], []];
  let isDown = false;
  const http = createServer((request, response) => {
    requests.push(request.url);
    if (isDown) return response.writeHead(503).end();
    return request.url.startsWith("/interaction/") ? interact(request, response) : handle(request, response);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${http.address().port}`;

  function configure() {
    provider = new Provider(issuer, {
      clients: [
        {
          client_id: CLIENT_ID,
          application_type: "native",
          token_endpoint_auth_method: clientSecret ? "client_secret_basic" : "none",
          client_secret: clientSecret,
          grant_types: ["authorization_code", "refresh_token"],
          redirect_uris: [REDIRECT_URI, ...redirectPaths.map((path) => `http://127.0.0.1${path}`)],
        },
      ],
      jwks: { keys: [newSigningKey()] },
      cookies: { keys: ["made-up-cookie-key"] },
      claims: scopes ?? { openid: ["sub", ...new Set(Object.values(accounts).flatMap(Object.keys))] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, id) => accounts[id] && { accountId: id, claims: () => ({ sub: id, ...accounts[id] }) },
      issueRefreshToken: () => true,
      renderError: (context, out) => Object.assign(context, { body: out }),
      ttl: { AccessToken: 600, Grant: 600, IdToken: idTokenSeconds, Interaction: 600, RefreshToken: 600, Session: 600 },
    });
    provider.on("grant.success", ({ oidc, headers }) => tokenRequests.push({ body: oidc.body, headers }));
    handle = provider.callback();
  }

  async function interact(request, response) {
    const { params } = await provider.interactionDetails(request, response);
    if (request.method === "GET") return response.writeHead(200, { "content-type": "text/html" }).end(LOGIN_PAGE);
    const accountId = new URLSearchParams((await request.toArray()).join("")).get("account");
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }

  configure();
  return {
    issuer,
    requests,
    tokenRequests,
    setDown(value) {
      isDown = value;
    },
    /** Replaces the signing key, and withdraws the old one. */
    rotateKey: configure,
    signIn: (account) => signInAt(issuer, account),
    refresh: (tokens) => redeem(issuer, { grant_type: "refresh_token", refresh_token: tokens.refresh_token }),
    async stop() {
      http.close().closeAllConnections();
    },
  };
}

/** Goes through the code flow with PKCE as a browser would, and returns the token response. */
export async function signInAt(issuer, account) {
  const verifier = randomUUID() + randomUUID();
  const query = new URLSearchParams({
    client_id: CLIENT_ID,
    response_type: "code",
    scope: "openid",
    redirect_uri: REDIRECT_URI,
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    code_challenge_method: "S256",
  });
  const code = new URL(await logInAt(`${issuer}/auth?${query}`, account)).searchParams.get("code");
  return redeem(issuer, {
    grant_type: "authorization_code",
    code,
    code_verifier: verifier,
    redirect_uri: REDIRECT_URI,
  });
}

/** Logs in at an authorization URL, and returns the address that the provider sends the browser back to. */
export async function logInAt(authorizationUrl, account) {
  const cookies = new Map();
  const visit = async (url, init = {}) => {
    const cookie = [...cookies.values()].join("; ");
    const response = await fetch(url, { ...init, headers: { cookie }, redirect: "manual" });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
    return new URL(response.headers.get("location"), url).href;
  };
  const loginPage = await visit(authorizationUrl);
  return visit(await visit(loginPage, { method: "POST", body: new URLSearchParams({ account }) }));
}

async function redeem(issuer, fields) {
  const response = await fetch(`${issuer}/token`, {
    method: "POST",
    body: new URLSearchParams({ client_id: CLIENT_ID, ...fields }),
  });
  const tokens = await response.json();
  if (!tokens.id_token) throw new Error(`The provider gave no ID token: ${JSON.stringify(tokens)}`);
  return tokens;
}
