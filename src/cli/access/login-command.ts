import { spawn } from "node:child_process";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { type Connection, endpointOf } from "../../client/connection.ts";
import { graphql } from "../../client/graphql.ts";
import { type ResultOf, request } from "../../client/transport.ts";
import { newSecret, secretDigest } from "../../identity/api-keys.ts";
import { sealOf } from "../../identity/seal.ts";
import { enrolmentFile, readEnrolment } from "../../integrations/hooks/enrolment.ts";
import { routeToKeep } from "../../integrations/hooks/kept-route.ts";
import { replaceFile } from "../../integrations/hooks/local-files.ts";
import { enrolmentCode } from "../../model/enrolment.ts";
import { messageOf, SetupError, ThroughlineError } from "../../model/errors.ts";
import { checkName } from "../../model/limits.ts";
import { isSecureUrl } from "../../model/secure-url.ts";
import { fromNow, parseDuration } from "../terminal/duration.ts";
import { note, say } from "../terminal/print.ts";
import { postAuth } from "./auth-route.ts";

type Options = { machine?: string; browser: boolean; timeout: number };

const VIEWER = graphql("{ viewer { name key { machine expiresAt renews } } }");

const POLL_MS = 1_000;

const HELP = `
The link works in a browser on any machine, so over SSH open it on your own.
This machine gets a key that may only ask. No token of yours, and nothing that can approve, is kept here.`;

export function register(program: Command): void {
  program
    .command("login")
    .description("Sign in through your company's issuer, and enrol this machine's agents as yours")
    .argument("[url]", "the gate's address (default: the one that this machine is enrolled at)")
    .option("--machine <name>", "this machine's name in the fleet (default: its host name)")
    .option("--no-browser", "only print the link")
    .option("--timeout <duration>", "how long to wait for you, such as 30m (default: 10m)", parseDuration)
    .addHelpText("after", HELP)
    .action(login);
}

async function login(given: string | undefined, { browser, timeout = 600, ...options }: Options): Promise<void> {
  const { env } = process;
  const previous = readEnrolment(env);
  const url = addressOf(given ?? previous?.url);
  const machine = checkName("--machine", options.machine ?? hostname().replace(/\.local$/, ""), 255);
  const issuers = await postAuth<{ enrolUrl?: string }[]>({ url }, "issuers");
  const page = issuers.find(({ enrolUrl }) => enrolUrl && isSecureUrl(enrolUrl))?.enrolUrl;
  if (!page)
    throw new SetupError("This gate enrols nobody. Its admin must give an issuer signIn, and a rule with enrol.");

  const key = newSecret();
  const asked = { machine, digest: secretDigest(key).replace("sha256:", ""), seal: sealOf(key) };
  const link = `${page}#${new URLSearchParams(asked)}`;
  note(`Open this link in any browser, and check that it shows the code ${enrolmentCode(asked)}:`);
  say(link);
  if (browser) openInBrowser(link, env);

  const viewer = await enrolled({ url, key }, Date.now() + timeout * 1000);
  replaceFile(enrolmentFile(env), `${JSON.stringify({ url, key, route: routeToKeep(url, env) })}\n`);
  say(`Enrolled ${machine} for ${viewer.name}.`);
  const ends = fromNow(viewer.key?.expiresAt ?? "");
  say(
    viewer.key?.renews
      ? "Its key is renewed for as long as you are let in."
      : `Its key expires ${ends}. The issuer gave no refresh token, so log in again then.`,
  );
  if (previous !== undefined) {
    await postAuth({ url: previous.url, key: previous.key }, "end-enrolment").catch((error: unknown) =>
      note(`The earlier key is not revoked: ${messageOf(error)}`),
    );
  } else say("Unless your company manages the hooks, now run: throughline install");
}

function addressOf(given: string | undefined): string {
  if (given === undefined) throw new SetupError("Give the gate's address: throughline login https://gate.example.com");
  const { origin, pathname } = endpointOf(given.includes("://") ? given : `https://${given.trim()}`);
  if (!isSecureUrl(origin)) throw new SetupError("The gate's address must be https, since a key will be sent to it.");
  return origin + pathname;
}

/** The secret becomes a key when its person confirms, and until then the gate does not know it. */
async function enrolled(connection: Connection, deadline: number): Promise<ResultOf<typeof VIEWER>["viewer"]> {
  while (Date.now() < deadline) {
    await sleep(POLL_MS);
    const answer = await request(connection, VIEWER, {}).catch((error: unknown) => {
      if (!(error instanceof ThroughlineError && /UNAUTHENTICATED|UNAVAILABLE|RATE_LIMITED/.test(error.code)))
        throw error;
    });
    if (answer) return answer.viewer;
    const told = await postAuth<{ refusal: string | null }>(connection, "enrolment-refusal").catch(() => null);
    if (told?.refusal) throw new ThroughlineError("FORBIDDEN", `The enrolment was refused. ${told.refusal}`);
  }
  throw new Error("The link was not confirmed in time, and nothing was changed.");
}

/** The link is printed too, so a failure here costs nothing. */
function openInBrowser(link: string, env: NodeJS.ProcessEnv): void {
  const hasScreen = process.platform === "darwin" || env.DISPLAY || env.WAYLAND_DISPLAY;
  if (!hasScreen || env.SSH_CONNECTION || !process.stdout.isTTY) return;
  spawn(process.platform === "darwin" ? "open" : "xdg-open", [link], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
