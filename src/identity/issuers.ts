import { ThroughlineError } from "../model/errors.ts";
import type { Account, Credential } from "../model/principal.ts";

/** The trusted token issuers. Both calls reject with UNAUTHENTICATED and the cause. */
export type Issuers = {
  callerOf(token: string): Promise<Credential>;
  accountOf(token: string): Promise<Account>;
};

function refuse(): Promise<never> {
  const message = "This is not an API key, and the server trusts no token issuer.";
  return Promise.reject(new ThroughlineError("UNAUTHENTICATED", message));
}

export const NO_ISSUERS: Issuers = { callerOf: refuse, accountOf: refuse };
