import type { News } from "./news.ts";
import type { Destination } from "./settings.ts";
import { slackMessage } from "./slack.ts";

const TIMEOUT_MS = 10_000;
/** A restart does not cut such a wait short, so a mistaken header must not silence a webhook for long. */
const MAX_WAIT_SECONDS = 3_600;

/** An answer other than a 2xx. */
export class Refusal extends Error {
  readonly status: number;
  /** What `Retry-After` asks for, or 0. */
  readonly waitSeconds: number;

  constructor({ status, headers }: Response) {
    super(`HTTP ${status}`);
    const after = headers.get("retry-after") ?? "";
    const seconds = /^\d+$/.test(after) ? Number(after) : Math.ceil((Date.parse(after) - Date.now()) / 1000);
    this.status = status;
    this.waitSeconds = seconds > 0 ? Math.min(seconds, MAX_WAIT_SECONDS) : 0;
  }
}

export async function post(destination: Destination, id: string, news: News, signal: AbortSignal): Promise<void> {
  const { url, signers, format } = destination;
  const body = JSON.stringify(format === "slack" ? slackMessage(news) : news);
  const sentAt = new Date();
  const signatures = signers.map((signer) => signer.sign(id, sentAt, body)).join(" ");
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
    ...(signatures && { "webhook-signature": signatures }),
  };
  const attempt = new AbortController();
  const abort = (): void => attempt.abort(new Error("no answer came in time"));
  const timer = setTimeout(abort, TIMEOUT_MS);
  signal.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal: attempt.signal });
    await response.body?.cancel();
    if (!response.ok) throw new Refusal(response);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
