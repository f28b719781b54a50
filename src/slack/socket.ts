import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeClient } from "@slack/socket-mode";
import type { AppsConnectionsOpenResponse } from "@slack/web-api";
import { messageOf } from "../model/errors.ts";
import type { Log } from "../model/log.ts";
import { backOffSeconds } from "../webhooks/poll.ts";
import { libraryLogger, TIMEOUT_MS } from "./api.ts";
import type { SlackSetup } from "./settings.ts";

/** Nobody can answer in Slack without a connection, so the tries stay close together. */
const MAX_RECONNECT_SECONDS = 30;

/**
 * A connection that never gives up. The library reconnects by calling `start`, where a network error or a revoked
 * token would be an unhandled rejection, and end the server.
 */
export class LastingSocket extends SocketModeClient {
  readonly #log: Log;
  readonly #signal: AbortSignal;

  constructor({ appToken, apiUrl }: SlackSetup, log: Log, signal: AbortSignal) {
    const clientOptions = { slackApiUrl: apiUrl, timeout: TIMEOUT_MS, retryConfig: { retries: 0 } };
    super({ appToken, clientOptions, logger: libraryLogger(log, "warn") });
    this.#log = log;
    this.#signal = signal;
  }

  override async start(): Promise<AppsConnectionsOpenResponse> {
    const signal = this.#signal;
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        return await super.start();
      } catch (error) {
        if (signal.aborted) break;
        const seconds = Math.min(backOffSeconds(failures), MAX_RECONNECT_SECONDS);
        this.#log.warn({ cause: messageOf(error), retryInSeconds: seconds }, "Cannot connect to Slack.");
        await sleep(seconds * 1000, undefined, { signal }).catch(() => {});
      }
    }
    return { ok: false };
  }
}
