// One trusted issuer: its metadata, its keys, and the checking of its tokens.
import { setTimeout as sleep } from "node:timers/promises";
import { createLocalJWKSet, createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from "jose";
import { LRUCache } from "lru-cache";
import { digestOf } from "../model/digest.ts";
import { messageOf, ThroughlineError } from "../model/errors.ts";
import { isJsonObject, type JsonObject } from "../model/json.ts";
import { unauthenticated } from "./access.ts";
import type { Claims } from "./claims.ts";
import type { IssuerSettings } from "./issuer-settings.ts";

export const FETCH_TIMEOUT_MS = 5_000;

/** Keys are fetched at most this often, however many tokens name one that is unknown. */
const COOLDOWN_MS = 1_000;
const CLOCK_SKEW_SECONDS = 60;
const ALGORITHMS = [
  "RS256",
  "RS384",
  "RS512",
  "PS256",
  "PS384",
  "PS512",
  "ES256",
  "ES384",
  "ES512",
  "EdDSA",
  "Ed25519",
];

type RemoteKeys = ReturnType<typeof createRemoteJWKSet>;

export class Issuer {
  readonly settings: IssuerSettings;
  readonly #now: () => number;
  readonly #localKeys: JWTVerifyGetKey | undefined;
  /** By a digest, so that no token is held. */
  readonly #verified = new LRUCache<string, Claims>({ max: 10_000, ttl: 30_000 });
  #remoteKeys: RemoteKeys | undefined;
  #metadata: Promise<JsonObject> | undefined;

  constructor(settings: IssuerSettings, now: () => number) {
    this.settings = settings;
    this.#now = now;
    this.#localKeys = settings.jwks && createLocalJWKSet(settings.jwks);
  }

  async verify(token: string, audience: string | string[] = this.settings.audience): Promise<Claims> {
    const name = digestOf([token, audience]);
    const keysAreFresh = this.#localKeys !== undefined || this.#remoteKeys?.fresh;
    let claims = keysAreFresh ? this.#verified.get(name) : undefined;
    if (!claims) {
      claims = await this.#check(token, audience);
      this.#verified.set(name, claims);
    }
    // The allowance for skew is for a token that seems to come from the future. None lives past its time.
    if (claims.exp * 1000 <= this.#now()) throw unauthenticated("The token has expired. Get a new one.");
    return claims;
  }

  /** The discovery document. */
  metadata(): Promise<JsonObject> {
    this.#metadata ??= this.#fetchMetadata().catch((error: unknown) => {
      this.#metadata = undefined;
      throw this.unavailable(error);
    });
    return this.#metadata;
  }

  /** An address in the discovery document. */
  async discover(field: string): Promise<string> {
    const value = (await this.metadata())[field];
    if (typeof value === "string" && URL.canParse(value)) return value;
    throw this.unavailable(`its discovery document has no ${field}`);
  }

  /** An address for this server to call. The issuer is believed only about its own origin. */
  async discoverOwn(field: string, setting: string): Promise<string> {
    const url = await this.discover(field);
    if (new URL(url).origin === new URL(this.settings.issuer).origin) return url;
    throw this.unavailable(`its ${field} is on another origin, which is fetched only if ${setting} names it`);
  }

  unavailable(cause: unknown): ThroughlineError {
    if (cause instanceof ThroughlineError) return cause;
    const message = `The issuer ${this.settings.issuer} cannot be used now: ${messageOf(cause)}.`;
    return new ThroughlineError("UNAVAILABLE", message, { retryAfterSeconds: 5 });
  }

  async #check(token: string, audience: string | string[]): Promise<Claims> {
    const options = {
      issuer: this.settings.issuer,
      audience,
      algorithms: ALGORITHMS,
      requiredClaims: ["exp", "sub"],
      clockTolerance: CLOCK_SKEW_SECONDS,
      currentDate: new Date(this.#now()),
    };
    try {
      const keys: JWTVerifyGetKey = this.#localKeys ?? ((...args) => this.#remoteKey(...args));
      return (await jwtVerify(token, keys, options)).payload as Claims;
    } catch (error) {
      throw error instanceof ThroughlineError ? error : unauthenticated(causeOf(error));
    }
  }

  async #remoteKey(...args: Parameters<JWTVerifyGetKey>): Promise<Awaited<ReturnType<RemoteKeys>>> {
    const url = this.settings.jwksUri ?? (await this.discoverOwn("jwks_uri", "jwksUri"));
    this.#remoteKeys ??= createRemoteJWKSet(new URL(url), {
      timeoutDuration: FETCH_TIMEOUT_MS,
      cooldownDuration: COOLDOWN_MS,
      cacheMaxAge: this.settings.keyCacheSeconds * 1000,
    });
    const keys = this.#remoteKeys;
    const mayBeStale = keys.coolingDown;
    try {
      return await keys(...args).catch(async (error: unknown) => {
        if (!(error instanceof errors.JWKSNoMatchingKey && mayBeStale)) throw error;
        // The key may have been rotated in since the fetch a moment ago.
        await sleep(COOLDOWN_MS);
        return keys(...args);
      });
    } catch (error) {
      const aboutToken = error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
      throw aboutToken ? error : this.unavailable(error);
    }
  }

  async #fetchMetadata(): Promise<JsonObject> {
    const { issuer } = this.settings;
    const url = `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
    const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(FETCH_TIMEOUT_MS) });
    if (!response.ok) throw new Error(`its discovery document gave HTTP ${response.status}`);
    const metadata: unknown = await response.json();
    if (!isJsonObject(metadata) || metadata.issuer !== issuer)
      throw new Error("its discovery document names another issuer");
    return metadata;
  }
}

function causeOf(error: unknown): string {
  if (error instanceof errors.JWTExpired) return "The token has expired. Get a new one.";
  if (error instanceof errors.JWTClaimValidationFailed) {
    if (error.claim === "aud") return "The token is for another audience than this server's.";
    if (error.claim === "nbf") return "The token is not valid yet. Check both clocks.";
    return `The token's ${error.claim} claim is missing or wrong.`;
  }
  if (error instanceof errors.JOSEAlgNotAllowed)
    return "The token is unsigned, or its algorithm is not a public-key signature.";
  if (error instanceof errors.JWKSNoMatchingKey)
    return "The token's signature is by a key that its issuer does not publish.";
  if (error instanceof errors.JWKSMultipleMatchingKeys)
    return "The token does not say which key signed it. It needs a kid.";
  if (error instanceof errors.JWSSignatureVerificationFailed) return "The token's signature is wrong.";
  return "The token is not a well-formed, signed JWT.";
}
