// The ways to prove who one is. Each ends in one call of /auth/sign-in.
import { startSession } from "../../api/session.ts";
import { post } from "../../api/transport.ts";

const AWAY = "throughline.sign-in";

/** What this tab remembers while it is at the issuer. */
type Away = { attempt: object; returnTo: string };

export async function signIn(proof: object): Promise<void> {
  startSession((await post<{ csrfToken: string }>("/auth/sign-in", proof)).csrfToken);
}

export async function leaveFor(issuer: string): Promise<void> {
  const { attempt, url } = await post<{ attempt: object; url: string }>("/auth/start", { issuer });
  const returnTo = location.pathname.startsWith("/sign-in") ? "/" : `${location.pathname}${location.search}`;
  sessionStorage.setItem(AWAY, JSON.stringify({ attempt, returnTo } satisfies Away));
  location.assign(url);
}

/** Whether the address holds a link's secret or an issuer's answer. */
export function hasProofInAddress(): boolean {
  const { pathname, hash } = location;
  return pathname === "/sign-in/callback" || (pathname === "/sign-in" && hash.startsWith("#link="));
}

/** Takes the proof out of the address and the history, and uses it. Returns the page to go on to. */
export async function signInFromAddress(): Promise<string> {
  const { hash, searchParams: answer } = new URL(location.href);
  history.replaceState(null, "", "/sign-in");
  if (hash.startsWith("#link=")) return signIn({ link: hash.slice("#link=".length) }).then(() => "/");

  const away = JSON.parse(sessionStorage.getItem(AWAY) ?? "null") as Away | null;
  sessionStorage.removeItem(AWAY);
  if (!away) throw new Error("This tab did not start that sign-in. Start again.");
  const code = answer.get("code");
  if (code === null) throw new Error(`The issuer did not sign you in (${answer.get("error") ?? "no reason given"}).`);
  await signIn({ attempt: away.attempt, code, state: answer.get("state") ?? "", iss: answer.get("iss") });
  return away.returnTo.replace(/^\/+/, "/");
}
