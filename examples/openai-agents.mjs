// node examples/openai-agents.mjs run.json
// Runs until a person is needed, saves the run and ends. The same command carries on once they have answered.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, RunState, run, setTracingDisabled, tool } from "@openai/agents";
import { createClient, NotAllowedError } from "throughline/client";
import { z } from "zod";
import { model } from "./scripted-models/openai-agents.mjs";

setTracingDisabled(true);

const file = process.argv[2] ?? "run.json";
const saved = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;

const gate = createClient();
const owner = { project: "shop", agent: "support-bot", role: "support", task: "ticket-1042", thread: "main" };
const session = await (saved ? gate.resumeSession(saved.sessionId) : gate.openSession(owner));

const refundOf = ({ order, cents }) => ({ action: "payments.refund", targets: [`order/${order}`], params: { cents } });

const refund = tool({
  name: "refund",
  description: "Refunds an order.",
  parameters: z.object({ order: z.string(), cents: z.number().int() }),
  // This may be called more than once, so it only files the request.
  needsApproval: async (_context, input) => (await session.requestApproval(refundOf(input))) !== null,
  // The approval is spent here.
  execute: (input) => session.guard(refundOf(input), () => payBack(input), { waitMs: 0 }),
  // By default the model is told only to try again, whatever the reason.
  errorFunction: (_context, error) => (error instanceof NotAllowedError ? error.message : "The refund failed."),
});

function payBack({ order, cents }) {
  console.log(`Refunded ${cents} cents on order ${order}.`);
  return "The refund is on its way.";
}

const agent = new Agent({ name: "Support", model, tools: [refund] });

let input = "Order 1042 arrived broken.";
if (saved) {
  input = await RunState.fromString(agent, saved.state);
  for (const call of input.getInterruptions()) {
    // This only lets the tool start: whether it acts is for `guard` to say.
    if ((await session.requestApproval(refundOf(JSON.parse(call.arguments)))) === null) input.approve(call);
  }
}

const result = await run(agent, input);
if (result.interruptions.length > 0) {
  writeFileSync(file, JSON.stringify({ sessionId: session.id, state: result.state.toString() }));
  for (const call of result.interruptions) {
    const approval = await session.requestApproval(refundOf(JSON.parse(call.arguments)));
    if (approval) console.log(`Paused for a person: ${approval.url}`);
  }
} else {
  rmSync(file, { force: true });
  console.log(result.finalOutput);
}
await session.close();
