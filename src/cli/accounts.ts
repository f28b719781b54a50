// How accounts are typed and shown on the command line.
import { InvalidArgumentError } from "commander";
import type { Principal } from "../client/types.ts";
import { accountName } from "../model/principal.ts";

export { accountName };

export type AccountName = { provider: string; id: string };

export function parseAccount(text: string): AccountName {
  const [, provider, id] = text.trim().match(/^([^:]+):(.+)$/) ?? [];
  if (provider === undefined || id === undefined) {
    throw new InvalidArgumentError("Give the provider, a colon and the account's id.");
  }
  if (/[\s,;][^\s:]+:/.test(id)) throw new InvalidArgumentError("That is several accounts. Give one at a time.");
  return { provider, id };
}

/** The account, and how well it is proved. */
export function describeAccount({ account }: Principal): string {
  if (account === null) return "none named";
  return `${accountName(account)} (${account.assurance}${account.issuer === null ? "" : ` by ${account.issuer}`})`;
}
