// node examples/vercel-ai.mjs run.json
// Runs until a person is needed, saves the run and ends. The same command carries on once they have answered.
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { ToolLoopAgent, tool } from "ai";
import { createClient } from "throughline/client";
import { z } from "zod";
import { model } from "./scripted-models/vercel-ai.mjs";

const file = process.argv[2] ?? "run.json";
const saved = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;

const gate = createClient();
const owner = { project: "shop", agent: "support-bot", role: "support", task: "ticket-1042", thread: "main" };
const session = await (saved ? gate.resumeSession(saved.sessionId) : gate.openSession(owner));

const refundOf = ({ order, cents }) => ({ action: "payments.refund", targets: [`order/${order}`], params: { cents } });

function payBack({ order, cents }) {
  console.log(`Refunded ${cents} cents on order ${order}.`);
  return "The refund is on its way.";
}

const agent = new ToolLoopAgent({
  model,
  telemetry: { isEnabled: false },
  tools: {
    refund: tool({
      description: "Refunds an order.",
      inputSchema: z.object({ order: z.string(), cents: z.number().int() }),
      // The approval is spent here. If the gate says no, the model is given its reasons.
      execute: (input, { abortSignal }) =>
        session.guard(refundOf(input), () => payBack(input), { waitMs: 0, signal: abortSignal }),
    }),
  },
  toolApproval: {
    // This may be called more than once, so it only files the request.
    refund: async (input) => ((await session.requestApproval(refundOf(input))) ? "user-approval" : undefined),
  },
});

const messages = saved?.messages ?? [{ role: "user", content: "Order 1042 arrived broken." }];
let paused = saved?.paused ?? [];
for (;;) {
  const requests = await Promise.all(paused.map(({ toolCall }) => session.requestApproval(refundOf(toolCall.input))));
  if (requests.some(Boolean)) {
    writeFileSync(file, JSON.stringify({ sessionId: session.id, messages, paused }));
    for (const approval of requests.filter(Boolean)) console.log(`Paused for a person: ${approval.url}`);
    break;
  }
  // This only lets the tools start: whether they act is for `guard` to say.
  const content = paused.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: true }));
  if (content.length > 0) messages.push({ role: "tool", content });

  const result = await agent.generate({ messages });
  messages.push(...result.responseMessages);
  paused = result.content.filter((part) => part.type === "tool-approval-request");
  if (paused.length === 0) {
    rmSync(file, { force: true });
    console.log(result.text);
    break;
  }
}
await session.close();
