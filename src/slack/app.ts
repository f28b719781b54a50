// The Slack app. Only a server that has it configured imports this, and with it Slack's libraries.

import { setTimeout as sleep } from "node:timers/promises";
import type { Gate } from "../gate/gate.ts";
import { messageOf } from "../model/errors.ts";
import { poll } from "../webhooks/poll.ts";
import { takeAnswer } from "./answers.ts";
import { slackApi } from "./api.ts";
import { Outbox } from "./outbox.ts";
import type { SlackSetup } from "./settings.ts";
import { LastingSocket } from "./socket.ts";

/** Slack shows a person an error if their click is not acknowledged in three seconds. */
const MAX_ACK_DELAY_MS = 2_000;

export type SlackApp = {
  /** `since` is when the oldest unsent message was due. */
  status(): { connected: boolean; since: number | null };
  stop(): Promise<void>;
};

type Envelope = { body: unknown; ack(): Promise<void> };

/** Nothing waits for Slack, so the gate starts and decides while Slack is down. */
export function startSlack(gate: Gate, setup: SlackSetup): SlackApp {
  const { log } = gate;
  const stopping = new AbortController();
  const api = slackApi(gate, setup);
  const outbox = new Outbox(gate, api, setup);
  const socket = new LastingSocket(setup, log, stopping.signal);
  const answering = new Set<Promise<void>>();

  /** The vote comes first where it can, so that a server that dies leaves the person an error and not silence. */
  async function answer({ body, ack }: Envelope): Promise<void> {
    const taken = takeAnswer(gate, api, body);
    const acknowledged = Promise.race([taken, sleep(MAX_ACK_DELAY_MS, undefined, { ref: false })]).then(() => ack());
    for (const result of await Promise.allSettled([taken, acknowledged])) {
      if (result.status === "rejected") log.warn({ cause: messageOf(result.reason) }, "A click was not acknowledged.");
    }
  }

  socket.on("interactive", (envelope: Envelope) => {
    if (stopping.signal.aborted) return;
    const answered = answer(envelope).finally(() => answering.delete(answered));
    answering.add(answered);
  });
  socket.on("connected", () => log.info("Connected to Slack."));
  void socket.start();
  const onError = (cause: string): void => log.warn({ cause }, "Slack's messages cannot be read or recorded.");
  const sending = poll(() => outbox.advance(), onError, stopping.signal);

  return {
    status: () => ({ connected: socket.websocket?.isActive() ?? false, since: outbox.since }),
    async stop() {
      stopping.abort();
      await Promise.all(answering);
      await Promise.all([socket.disconnect(), sending]);
    },
  };
}
