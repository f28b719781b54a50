import { decodeJwt, type JWTPayload } from "jose";
import type { Account, Credential } from "../model/principal.ts";
import { unauthenticated } from "./access.ts";
import { accountFrom, callerFrom } from "./claims.ts";
import { Issuer } from "./issuer.ts";
import type { IssuerSettings } from "./issuer-settings.ts";
import { type SignIn, signInWith } from "./sign-in.ts";

/** The trusted token issuers. Trusting one for callers says nothing of its accounts, nor the other way round. */
export type Issuers = {
  callerOf(token: string): Promise<Credential>;
  accountOf(token: string): Promise<Account>;
  signIn: SignIn[];
  /** Whether any of them says who the person behind a caller is. */
  namePeople: boolean;
};

const MAX_TOKEN_LENGTH = 16 * 1024;

/** Nothing is fetched until a token needs it, so an issuer that is down does not stop the start. */
export function trustIssuers(settings: IssuerSettings[], now: () => number, env: NodeJS.ProcessEnv): Issuers {
  const issuers = settings.map((each) => new Issuer(each, now));

  /** What a token says of itself only picks among the configured issuers. */
  function issuerOf(token: string, use: "callers" | "provider"): Issuer {
    const { iss, aud } = unverifiedClaims(token, use);
    const named = issuers.filter((issuer) => issuer.settings.issuer === iss);
    if (named.length === 0) throw unauthenticated("The token's issuer is not one that this server trusts.");
    const trusted = named.filter((issuer) => issuer.settings[use] !== undefined);
    const audiences: unknown[] = [aud].flat();
    const issuer =
      trusted.find((each) => [each.settings.audience].flat().some((name) => audiences.includes(name))) ?? trusted[0];
    if (issuer) return issuer;
    throw unauthenticated(
      `The issuer ${iss} is not trusted to ${use === "callers" ? "authenticate callers" : "vouch for accounts"}.`,
    );
  }

  return {
    async callerOf(token) {
      const issuer = issuerOf(token, "callers");
      return callerFrom(issuer.settings, await issuer.verify(token));
    },
    async accountOf(token) {
      const issuer = issuerOf(token, "provider");
      return accountFrom(issuer.settings, await issuer.verify(token));
    },
    namePeople: settings.some(({ personClaim }) => personClaim !== undefined),
    signIn: issuers.flatMap((issuer) =>
      issuer.settings.signIn ? [signInWith(issuer, issuer.settings.signIn, env)] : [],
    ),
  };
}

function unverifiedClaims(token: string, use: "callers" | "provider"): JWTPayload {
  if (token.length > MAX_TOKEN_LENGTH) throw unauthenticated(`A token has at most ${MAX_TOKEN_LENGTH} characters.`);
  try {
    return decodeJwt(token);
  } catch {
    throw unauthenticated(
      use === "callers" ? "The credential is neither an API key nor a JWT." : "account.token is not a JWT.",
    );
  }
}
