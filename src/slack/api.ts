// Slack's Web API, with each rate limit shared among the servers.

import { type Logger, LogLevel, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from "@slack/web-api";
import type { Gate } from "../gate/gate.ts";
import type { Log } from "../model/log.ts";
import { secondsAfter, timestamp } from "../model/time.ts";
import type { SlackSetup } from "./settings.ts";

export const TIMEOUT_MS = 10_000;

/** Slack says of these that some of the call may have taken effect. */
const INCONCLUSIVE = ["internal_error", "fatal_error", "request_timeout", "service_unavailable"];

/** The app, in the workspace where it is installed. */
export type Installation = { team: string; bot: string };

export type SlackApi = {
  /** Makes one try, since a second might post twice. `limit` names the rate limit that the call falls under. */
  call<Result>(limit: string, request: (client: WebClient) => Promise<Result>): Promise<Result>;
  installation(): Promise<Installation>;
  /** Shows one person a line that nobody else sees and Slack does not keep. The library retries it. */
  tell(channel: string, user: string, text: string): Promise<unknown>;
};

export class RateLimited extends Error {
  readonly until: string;

  constructor(until: string) {
    super(`Slack's rate limit holds until ${until}`);
    this.until = until;
  }
}

export function slackApi({ db, now, log }: Gate, { botToken, apiUrl }: SlackSetup): SlackApi {
  const options = { slackApiUrl: apiUrl, timeout: TIMEOUT_MS, logger: libraryLogger(log) };
  const client = new WebClient(botToken, { ...options, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true });
  const patient = new WebClient(botToken, { ...options, retryConfig: { retries: 3, unref: true } });
  let installation: Installation | undefined;

  const call: SlackApi["call"] = async (name, request) => {
    const pauses = db.selectFrom("slack_pauses").select("until").where("name", "=", name);
    const pause = await pauses.where("until", ">", timestamp(now())).executeTakeFirst();
    if (pause) throw new RateLimited(pause.until);
    return request(client).catch(async (error: unknown) => {
      if (!(error instanceof WebAPIRateLimitedError)) throw error;
      const until = secondsAfter(now(), Math.max(1, error.retryAfter));
      await db
        .insertInto("slack_pauses")
        .values({ name, until })
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ until }))
        .execute();
      throw new RateLimited(until);
    });
  };

  return {
    call,
    async installation() {
      if (installation) return installation;
      const { team_id: team, bot_id: bot } = await call("auth.test", ({ auth }) => auth.test());
      if (!team || !bot) throw new Error("Slack did not name the app's workspace and bot");
      installation = { team, bot };
      return installation;
    },
    tell: (channel, user, text) =>
      patient.chat.postEphemeral({
        channel,
        user,
        text,
        blocks: [{ type: "section", text: { type: "plain_text", text } }],
      }),
  };
}

/** Slack's code for a call that it is known to have refused whole, or null. */
export function refusalOf(error: unknown): string | null {
  return error instanceof WebAPIPlatformError &&
    /^\w+$/.test(error.data.error) &&
    !INCONCLUSIVE.includes(error.data.error)
    ? error.data.error
    : null;
}

/** The libraries' debugging lines hold whole messages, and no log holds a request's content. */
export function libraryLogger(log: Log, errorLevel: keyof Log = "debug"): Logger {
  const ignore = (): void => {};
  return {
    ...{ debug: ignore, info: ignore, setLevel: ignore, setName: ignore, getLevel: () => LogLevel.WARN },
    warn: (cause: unknown) => log.debug({ cause: String(cause) }, "Slack's library gave a warning."),
    error: (cause: unknown) => log[errorLevel]({ cause: String(cause) }, "Slack's library met an error."),
  };
}
