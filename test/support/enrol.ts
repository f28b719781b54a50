import { once } from "node:events";
import { logInAt } from "./oidc.ts";

export async function postJson(origin, path, body, headers = {}) {
  const init = { method: "POST", headers: { "content-type": "application/json", ...headers } };
  const answer = await (await fetch(`${origin}${path}`, { ...init, body: JSON.stringify(body) })).json();
  if (answer.errors) throw Object.assign(new Error(answer.errors[0].message), answer.errors[0].extensions);
  return answer;
}

/** Does what the enrolment page does in a browser. */
export async function confirmEnrolment(origin, request, account) {
  const [{ issuer }] = await postJson(origin, "/auth/issuers", {});
  const { attempt, url } = await postJson(origin, "/auth/start", { issuer, enrols: true });
  const answer = Object.fromEntries(new URL(await logInAt(url, account)).searchParams);
  return postJson(origin, "/auth/enrol", { ...answer, attempt, request });
}

/** The link that a running `throughline login` prints. */
export async function linkOf(login) {
  const [chunk] = await Promise.race([
    once(login.child.stdout, "data"),
    login.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return String(chunk).trim();
}

/** Confirms a running `throughline login`, and returns how it ended. */
export async function completeLogin(login, account) {
  const { origin, hash } = new URL(await linkOf(login));
  await confirmEnrolment(origin, Object.fromEntries(new URLSearchParams(hash.slice(1))), account);
  return login;
}
