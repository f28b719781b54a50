// The routes that start and end a browser session. Everything else that the console does is GraphQL.
import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { authenticate } from "../gate/authenticate.ts";
import type { Gate } from "../gate/gate.ts";
import { createSignInLink, endBrowserSession, redeemSignInLink, startBrowserSession } from "../gate/sign-ins.ts";
import { isSecret } from "../identity/api-keys.ts";
import { ThroughlineError } from "../model/errors.ts";
import { badInput } from "../model/limits.ts";
import type { Credential } from "../model/principal.ts";
import { readJsonBody } from "./body.ts";
import type { Handler } from "./endpoint.ts";
import { sendJson } from "./respond.ts";
import { authenticateRequest, requireSameOrigin, sessionSecretsOf, setSessionCookie } from "./session-cookie.ts";

const BODY_BYTES = 16 * 1024;

const nothing = z.strictObject({});

const proofSchema = z.union([z.strictObject({ key: z.string() }), z.strictObject({ link: z.string() })]);

export function signInRoutes(gate: Gate): [string, Handler][] {
  return [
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

async function credentialFrom(gate: Gate, proof: z.infer<typeof proofSchema>): Promise<Credential> {
  if ("link" in proof) return redeemSignInLink(gate, proof.link);
  const key = proof.key.trim();
  if (!isSecret(key) || /\s/.test(key)) {
    throw new ThroughlineError("UNAUTHENTICATED", "This is not an API key, which is one word that starts with tl_.");
  }
  return authenticate(gate, await gate.views.fresh(), `Bearer ${key}`);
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
