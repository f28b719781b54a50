import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { digestOf } from "../model/digest.ts";
import { SetupError } from "../model/errors.ts";
import { isSecureUrl, secureUrlSchema } from "../model/secure-url.ts";

const WEBHOOK_EVENTS = [
  "approval.requested",
  "approval.granted",
  "approval.rejected",
  "approval.revoked",
  "approval.spent",
] as const;

export type WebhookEvent = (typeof WEBHOOK_EVENTS)[number];

const name = z.string().min(1).max(512);

export const webhookSchema = z
  .strictObject({
    name: name.optional(),
    url: secureUrlSchema.optional(),
    urlEnv: name.optional(),
    secret: name.optional(),
    secretEnv: name.optional(),
    previousSecret: name.optional(),
    previousSecretEnv: name.optional(),
    format: z.enum(["standard", "slack"]).default("standard"),
    events: z.array(z.enum(WEBHOOK_EVENTS)).min(1).optional(),
    projects: z.array(name).optional(),
  })
  .refine(({ url, urlEnv }) => !url !== !urlEnv, "give it url or urlEnv")
  .refine(({ secret, secretEnv }) => !(secret && secretEnv), "give it secret or secretEnv, not both")
  .refine(
    ({ previousSecret, previousSecretEnv }) => !(previousSecret && previousSecretEnv),
    "give it previousSecret or previousSecretEnv, not both",
  )
  .refine(({ format, secret, secretEnv }) => format === "slack" || secret || secretEnv, "give it secret or secretEnv");

export type WebhookSettings = z.infer<typeof webhookSchema>;

export type Destination = {
  /** Its place in the ledger is kept under this. It is safe to log, which a Slack address is not. */
  name: string;
  url: string;
  /** The secret's, then the previous secret's. */
  signers: Webhook[];
  /** A digest of the address and the secret, which is what a 410 switches off. */
  endpoint: string;
  format: WebhookSettings["format"];
  events: readonly WebhookEvent[];
  projects: string[] | null;
};

const SECRET_FORM = /^(whsec_)?[A-Za-z0-9+/]{32,}={0,2}$/;

export function destinationsOf(webhooks: WebhookSettings[], env: NodeJS.ProcessEnv): Destination[] {
  const destinations = webhooks.map((settings, position): Destination => {
    const where = `webhooks.${position}`;
    const setting = (field: "url" | "secret" | "previousSecret"): string | undefined => {
      const variable = settings[`${field}Env`];
      if (variable && !env[variable]?.trim())
        throw new SetupError(`Set ${variable}, which ${where}.${field}Env names.`);
      return variable ? env[variable]?.trim() : settings[field];
    };
    const [url = "", secret] = [setting("url"), setting("secret")];
    if (!isSecureUrl(url))
      throw new SetupError(`${where}: the address must be https; plain http is for loopback only.`);
    const { format, events = WEBHOOK_EVENTS, projects = null } = settings;
    const signers = [secret, setting("previousSecret")].flatMap((each) => (each ? [signerOf(each, where)] : []));
    const name = settings.name ?? digestOf([url, format]).slice(-16);
    return { name, url, signers, endpoint: digestOf([url, secret ?? null]), format, events, projects };
  });
  if (new Set(destinations.map((destination) => destination.name)).size < destinations.length) {
    throw new SetupError("Two webhooks have the same name, or the same address and no name. Give each its own name.");
  }
  return destinations;
}

function signerOf(secret: string, where: string): Webhook {
  if (SECRET_FORM.test(secret) && secret.replace(/^whsec_/, "").length % 4 === 0) return new Webhook(secret);
  throw new SetupError(`${where}: a secret is whsec_ and the base64 of 24 or more bytes. Use: openssl rand -base64 32`);
}
