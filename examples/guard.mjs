// node examples/guard.mjs
import { createClient, NotAllowedError } from "throughline/client";

const gate = createClient(); // THROUGHLINE_URL and THROUGHLINE_KEY
const session = await gate.openSession({
  project: "shop",
  agent: "support-bot",
  role: "support",
  task: "ticket-1042",
  thread: "main",
});

try {
  await session.guard(
    { action: "payments.refund", targets: ["order/1042"], params: { cents: 2500 } },
    ({ operation }) => console.log(`Refunded ${operation.params.cents} cents.`),
    { onPending: (approval) => console.log(`Waiting for a person: ${approval.url}`) },
  );
} catch (error) {
  if (!(error instanceof NotAllowedError)) throw error;
  console.log(error.message);
}
await session.close();
