import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Fault =
  /** The server carries the call out, and its answer never arrives. */
  | "lose"
  /** The connection is cut before the server hears of the call. */
  | "cut"
  | "hang"
  | { status: number; body: string; headers?: Record<string, string> }
  /** Runs first, then the call goes through. */
  | { before: () => Promise<unknown> }
  /** Changes the real answer, or its `data`, in place. */
  | { rewrite: (data: any, answer: any) => void };

/** A loopback proxy in front of the gate, which notes every call and spoils the chosen ones. It ends with the test. */
export async function startFaultyProxy(target: string) {
  const calls: { name: string; input: any }[] = [];
  const faults: { name: string; fault: Fault; left: number }[] = [];

  const server = createServer(async (incoming, outgoing) => {
    const body: any = await json(incoming);
    const name = body.query.match(/\{\s*(\w+)/)[1];
    calls.push({ name, input: body.variables.input ?? body.variables });
    const planned = faults.find((each) => each.name === name && each.left > 0);
    if (planned) planned.left--;
    const fault: any = planned?.fault;

    if (fault === "hang") return;
    if (fault === "cut") return void outgoing.destroy();
    if (fault?.status) return void outgoing.writeHead(fault.status, fault.headers).end(fault.body);
    await fault?.before?.();
    const { accept = "*/*", authorization } = incoming.headers;
    const headers = { accept, authorization, "content-type": "application/json" };
    const onward = request(target, { method: "POST", headers }, async (answer) => {
      if (fault !== "lose" && !fault?.rewrite) {
        return void answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers));
      }
      const result: any = await json(answer);
      if (fault === "lose") return void outgoing.destroy();
      fault.rewrite(result.data, result);
      outgoing.end(JSON.stringify(result));
    });
    onward.on("error", () => outgoing.destroy()).end(JSON.stringify(body));
    outgoing.on("close", () => outgoing.writableFinished || onward.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/graphql`,
    /** Spoils the next calls of this field. */
    spoil: (name: string, fault: Fault, times = Number.POSITIVE_INFINITY) =>
      void faults.push({ name, fault, left: times }),
    mend: () => void faults.splice(0),
    cutConnections: () => server.closeAllConnections(),
    inputs: (name: string) => calls.filter((call) => call.name === name).map(({ input }) => input),
  };
}
