// The ways to prove who one is. Each ends in one call of /auth/sign-in, or of /auth/enrol.
import type { EnrolmentRequest } from "../../../model/enrolment.ts";
import { startSession } from "../../api/session.ts";
import { post } from "../../api/transport.ts";

const AWAY = "throughline.sign-in";

/** What this tab remembers while it is at the issuer. */
type Away = { attempt: object; returnTo: string; request: EnrolmentRequest | undefined };

export type Issuer = { issuer: string; label: string; enrolUrl?: string };

export type Enrolled = { person: string; machine: string };

/** The page to go on to, and what it is told. */
export type Next = { to: string; state?: { enrolled: Enrolled } };

export async function signIn(proof: object): Promise<void> {
  startSession((await post<{ csrfToken: string }>("/auth/sign-in", proof)).csrfToken);
}

export async function leaveFor(issuer: string, request?: EnrolmentRequest): Promise<void> {
  const { attempt, url } = await post<{ attempt: object; url: string }>("/auth/start", {
    issuer,
    enrols: request !== undefined,
  });
  const returnTo = location.pathname.startsWith("/sign-in") ? "/" : `${location.pathname}${location.search}`;
  sessionStorage.setItem(AWAY, JSON.stringify({ attempt, returnTo, request } satisfies Away));
  location.assign(url);
}

/** Whether the address holds a link's secret or an issuer's answer. */
export function hasProofInAddress(): boolean {
  const { pathname, hash } = location;
  return pathname === "/sign-in/callback" || (pathname === "/sign-in" && hash.startsWith("#link="));
}

/** Takes the proof out of the address and the history, and uses it. */
export async function signInFromAddress(): Promise<Next> {
  const { hash, searchParams: answer } = new URL(location.href);
  history.replaceState(null, "", "/sign-in");
  if (hash.startsWith("#link=")) return signIn({ link: hash.slice("#link=".length) }).then(() => ({ to: "/" }));

  const away = JSON.parse(sessionStorage.getItem(AWAY) ?? "null") as Away | null;
  sessionStorage.removeItem(AWAY);
  if (!away) throw new Error("This tab did not start that sign-in. Start again.");
  const code = answer.get("code");
  if (code === null) {
    // The terminal is told too. If it cannot be, the issuer's words matter more here.
    if (away.request) await post("/auth/abandon-enrolment", { digest: away.request.digest }).catch(() => null);
    const said = [answer.get("error"), answer.get("error_description")].filter(Boolean).join(": ");
    throw new Error(`The issuer did not sign you in (${said || "no reason given"}).`);
  }
  const { attempt, request, returnTo } = away;
  const proof = { attempt, code, state: answer.get("state") ?? "", iss: answer.get("iss") };
  if (request) return { to: "/enrol", state: { enrolled: await post<Enrolled>("/auth/enrol", { ...proof, request }) } };
  await signIn(proof);
  return { to: returnTo.replace(/^\/+/, "/") };
}
