import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import { ERROR_CHANNEL } from "../api/errors.ts";
import type { Handler } from "../api/http/endpoint.ts";
import type { Gate } from "../gate/gate.ts";
import { OUTCOMES } from "../model/decision.ts";
import { ERROR_CODES } from "../model/errors.ts";
import type { SlackApp } from "../slack/app.ts";
import type { Backlog } from "../webhooks/deliver.ts";

export type Metrics = { serve: Handler; requestSeconds: Histogram; stop(): void };

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** Every label comes from a fixed list, so no name or secret can reach this page. */
export function collectMetrics({ ledger, now }: Gate, backlogs: Backlog[], slack: SlackApp | undefined): Metrics {
  const register = new Registry();
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `throughline_${name}`,
    help,
    registers: [register],
  });
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: 100 });
  const decisions = new Counter({ ...named("decisions_total", "Decisions committed."), labelNames: ["outcome"] });
  const policyErrors = new Counter(named("policy_errors_total", "Decisions that were denied with POLICY_ERROR."));
  const errors = new Counter({ ...named("errors_total", "Calls that could not be judged."), labelNames: ["code"] });
  const requestSeconds = new Histogram({
    ...named("request_seconds", "Time to answer a GraphQL request."),
    buckets: SECONDS,
  });
  const commitSeconds = new Histogram({ ...named("commit_seconds", "Time to commit a batch."), buckets: SECONDS });
  const commitEntries = new Histogram({
    ...named("commit_entries", "Entries in a batch."),
    buckets: [1, 4, 16, 64, 256],
  });
  const queued = new Gauge(named("queued_calls", "Calls that wait for a commit."));
  const size = new Gauge(named("ledger_entries", "Entries under the newest head that this server has seen."));
  const lead = new Gauge(named("clock_lead_seconds", "How far the gate's time is ahead of this machine's clock."));
  const labelNames = ["webhook"];
  const lag = new Gauge({ ...named("webhook_lag_seconds", "Age of a webhook's oldest unsent event."), labelNames });
  const gone = new Gauge({ ...named("webhook_gone", "1 for a webhook that a 410 has switched off."), labelNames });
  const slackLag = slack && new Gauge(named("slack_lag_seconds", "How overdue the oldest unsent Slack message is."));
  const slackConnected = slack && new Gauge(named("slack_connected", "1 while this server can take clicks in Slack."));
  const secondsSince = (time: number | null): number => (time === null ? 0 : Math.max(0, now() - time) / 1000);
  for (const outcome of OUTCOMES) decisions.inc({ outcome }, 0);
  for (const code of ERROR_CODES) errors.inc({ code }, 0);

  ledger.on("commit", (entries, milliseconds) => {
    commitSeconds.observe(milliseconds / 1000);
    commitEntries.observe(entries.length);
    for (const entry of entries) {
      if (entry.type !== "decision.made") continue;
      decisions.inc({ outcome: entry.decision.outcome });
      if (entry.decision.codes.includes("POLICY_ERROR")) policyErrors.inc();
    }
  });
  const countError = (code: unknown): void => errors.inc({ code: code as string });
  subscribe(ERROR_CHANNEL, countError);

  return {
    requestSeconds,
    async serve(_, response) {
      for (const [webhook, backlog] of backlogs.entries()) {
        lag.set({ webhook }, secondsSince(backlog.since));
        gone.set({ webhook }, Number(backlog.gone));
      }
      slackLag?.set(secondsSince(slack?.status().since ?? null));
      slackConnected?.set(Number(slack?.status().connected));
      queued.set(ledger.queued);
      size.set(ledger.head.size);
      lead.set(ledger.clock.lead / 1000);
      const page = await register.metrics();
      response.writeHead(200, { "content-type": register.contentType }).end(page);
    },
    stop: () => void unsubscribe(ERROR_CHANNEL, countError),
  };
}
