import { doubtful, type Part } from "./part.ts";

/** The address in its normal form, so that a pattern for one host or folder cannot be met by `user@` or `/../`. */
export function urlPart(action: string, address: string): Part {
  // Clients disagree on where the host ends in an address that has a backslash or a space.
  if (!URL.canParse(address) || /^[^?#]*[\\\s]/.test(address)) {
    return doubtful(action, address, "the address is not a plain URL");
  }
  const url = new URL(address);
  url.username = "";
  url.password = "";
  return { action, targets: [url.href], understood: true };
}
