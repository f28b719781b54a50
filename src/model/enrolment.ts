// What a machine and the gate must agree on for `throughline login`. The console shares it, so it imports nothing.

/** What a machine puts in the link that its person opens. None of it is secret. */
export type EnrolmentRequest = {
  machine: string;
  /** The digest of the secret that the machine has made for itself, in hex. */
  digest: string;
  /** The public half of a key pair that the secret gives. */
  seal: string;
};

/** The terminal and the page both show it, so that a person can tell their own link from one that was sent to them. */
export function enrolmentCode({ digest }: Pick<EnrolmentRequest, "digest">): string {
  return `${digest.slice(0, 4)}-${digest.slice(4, 8)}`.toUpperCase();
}

/** In it a hook names its machine, host, agent and version, as a URL's query would. */
export const INSTALLATION_HEADER = "throughline-installation";
