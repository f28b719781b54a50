// The routes that start and end a browser session. Everything else that the console does is GraphQL.
import type { IncomingMessage, ServerResponse } from "node:http";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { authenticate } from "../../gate/access/authenticate.ts";
import { endEnrolment, enrol } from "../../gate/access/enrolment.ts";
import { rememberPerson } from "../../gate/access/people.ts";
import {
  createSignInLink,
  endBrowserSession,
  randomSecret,
  redeemSignInLink,
  startBrowserSession,
} from "../../gate/access/sign-ins.ts";
import type { Gate } from "../../gate/gate.ts";
import { forbidden, unauthenticated } from "../../identity/access.ts";
import { isSecret, secretDigest } from "../../identity/api-keys.ts";
import type { SignedIn, SignIn } from "../../identity/sign-in.ts";
import { ThroughlineError } from "../../model/errors.ts";
import { badInput } from "../../model/limits.ts";
import type { Credential } from "../../model/principal.ts";
import { readJsonBody } from "./body.ts";
import type { Handler } from "./endpoint.ts";
import { sendJson } from "./respond.ts";
import { authenticateRequest, requireSameOrigin, sessionSecretsOf, setSessionCookie } from "./session-cookie.ts";

const BODY_BYTES = 16 * 1024;

const MAX_REFUSALS = 1_000;

const digestSchema = z.string().regex(/^[0-9a-f]{64}$/);

const nothing = z.strictObject({});

/** The browser keeps it while it is away at the issuer, so any server can finish what another started. */
const attemptSchema = z.strictObject({
  issuer: z.string(),
  state: z.string(),
  nonce: z.string(),
  verifier: z.string(),
});

const answerSchema = z.strictObject({
  attempt: attemptSchema,
  state: z.string(),
  code: z.string(),
  iss: z.string().nullable(),
});

const enrolSchema = answerSchema.extend({
  request: z.strictObject({ machine: z.string(), digest: digestSchema, seal: z.string() }),
});

const proofSchema = z.union([z.strictObject({ key: z.string() }), z.strictObject({ link: z.string() }), answerSchema]);

export function signInRoutes(gate: Gate): [string, Handler][] {
  // For the terminal that waits, by its link's digest. Anyone can cause one, so they are not written to the database.
  const refusals = new LRUCache<string, string>({ max: MAX_REFUSALS });
  return [
    post("/auth/issuers", nothing, async () =>
      gate.issuers.signIn.map(({ issuer, label, enrols }) => ({
        issuer,
        label,
        ...(enrols && { enrolUrl: `${gate.publicUrl}/enrol` }),
      })),
    ),
    post(
      "/auth/start",
      z.strictObject({ issuer: z.string(), enrols: z.boolean().default(false) }),
      async ({ issuer, enrols }) => {
        const attempt = { issuer, state: randomSecret(), nonce: randomSecret(), verifier: randomSecret() };
        return {
          attempt,
          url: await signInAt(gate, issuer).start({ ...attempt, redirectUri: callbackOf(gate) }, enrols),
        };
      },
    ),
    post("/auth/enrol", enrolSchema, async ({ request, ...answer }) => {
      // Its terminal has given up, so nobody would hold the key.
      if (refusals.has(request.digest)) throw forbidden("This link was refused. Run throughline login for a new one.");
      try {
        const { key, renews } = await enrol(gate, answer.attempt.issuer, await signedIn(gate, answer), request);
        return { person: key.person, machine: key.machine, renews };
      } catch (error) {
        if (error instanceof ThroughlineError && !/UNAVAILABLE|RATE_LIMITED/.test(error.code))
          refusals.set(request.digest, error.message);
        throw error;
      }
    }),
    post("/auth/abandon-enrolment", z.strictObject({ digest: digestSchema }), async ({ digest }) => {
      refusals.set(digest, "The issuer did not sign you in. The page says why.");
      return {};
    }),
    post("/auth/enrolment-refusal", nothing, async (_, request) => ({
      refusal: refusals.get(bearerDigest(request).replace("sha256:", "")) ?? null,
    })),
    post("/auth/end-enrolment", nothing, async (_, request) => {
      await endEnrolment(gate, bearerDigest(request));
      return {};
    }),
    post("/auth/link", nothing, async (_, request) =>
      createSignInLink(gate, await authenticateRequest(gate, await gate.views.fresh(), request)),
    ),
    post("/auth/sign-in", proofSchema, async (proof, request, response) => {
      const { cookie, csrfToken, expiresAt } = await startBrowserSession(gate, await credentialFrom(gate, proof));
      const replaced = sessionSecretsOf(gate, request);
      if (replaced) await endBrowserSession(gate, replaced);
      setSessionCookie(gate, response, cookie, Math.ceil((expiresAt - gate.now()) / 1000));
      return { csrfToken };
    }),
    post("/auth/sign-out", nothing, async (_, request, response) => {
      const secrets = sessionSecretsOf(gate, request);
      if (secrets) await endBrowserSession(gate, secrets);
      setSessionCookie(gate, response, "", 0);
      return {};
    }),
  ];
}

function bearerDigest({ headers }: IncomingMessage): string {
  return secretDigest(headers.authorization?.replace(/^bearer +/i, "").trim() ?? "");
}

async function credentialFrom(gate: Gate, proof: z.infer<typeof proofSchema>): Promise<Credential> {
  if ("link" in proof) return redeemSignInLink(gate, proof.link);
  if ("attempt" in proof) {
    const { credential } = await signedIn(gate, proof);
    await rememberPerson(gate, credential);
    return credential;
  }
  const key = proof.key.trim();
  if (!isSecret(key) || /\s/.test(key)) {
    throw unauthenticated("This is not an API key, which is one word that starts with tl_.");
  }
  return authenticate(gate, await gate.views.fresh(), `Bearer ${key}`);
}

function signedIn(gate: Gate, { attempt, ...answer }: z.infer<typeof answerSchema>): Promise<SignedIn> {
  return signInAt(gate, attempt.issuer).finish({ ...attempt, redirectUri: callbackOf(gate) }, answer);
}

function signInAt({ issuers }: Gate, issuer: string): SignIn {
  const signIn = issuers.signIn.find((each) => each.issuer === issuer);
  if (!signIn) throw badInput("This server offers no sign-in through that issuer.");
  return signIn;
}

function callbackOf({ publicUrl }: Gate): string {
  return `${publicUrl}/sign-in/callback`;
}

function post<Body>(
  path: string,
  schema: z.ZodType<Body>,
  answer: (body: Body, request: IncomingMessage, response: ServerResponse) => Promise<object>,
): [string, Handler] {
  const handler: Handler = async (request, response) => {
    if (request.method !== "POST") throw badInput(`Send ${path} a POST.`);
    requireSameOrigin(request);
    const body = schema.safeParse(await readJsonBody(request, BODY_BYTES));
    if (!body.success) throw badInput(`The body is not what ${path} takes. See docs/console.md.`);
    sendJson(response, 200, await answer(body.data, request, response));
  };
  return [path, handler];
}
