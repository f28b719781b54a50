import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** A tool call for the host to make. Text as input makes it one of Codex's free-form calls. */
export type Call = { name: string; namespace?: string; input: object | string };

/** The model's next move, given what the host said of the last one. */
export type Step = Call | ((result: string) => Call | Promise<Call>);

type Script = { steps: Step[]; next: number; results: string[] };

/**
 * A model on loopback that speaks Anthropic's, OpenAI's and Google's APIs, and plays a script for each
 * prompt. It is also the hosts' proxy for every other address: it forwards nothing, and lists what was tried.
 */
export async function startScriptedModel() {
  const scripts = new Map<string, Script>();
  const requests: { url: string; headers: Record<string, unknown>; body: string }[] = [];
  const strayTraffic: string[] = [];

  async function nextCall(items: { role?: string }[], result: string | undefined) {
    const said = items.filter((item) => item.role !== "assistant" && !isCall(item)).map((item) => JSON.stringify(item));
    const all = said.join("\n");
    const [prompt] = [...scripts.keys()].sort((a, b) => all.lastIndexOf(b) - all.lastIndexOf(a));
    const script = prompt !== undefined && all.includes(prompt) ? scripts.get(prompt) : undefined;
    if (script === undefined) return undefined;
    if (script.results.length < script.next) script.results.push(result ?? "");
    const step = script.steps[script.next];
    if (step === undefined) return undefined;
    script.next++;
    try {
      return typeof step === "function" ? await step(result ?? "") : step;
    } catch (error) {
      // The script ends short, which fails its test. An unanswered request would leave the host waiting.
      console.error(error);
      return undefined;
    }
  }

  const server = createServer(async (request, response) => {
    const url = request.url ?? "";
    const body = await text(request);
    if (url.startsWith("http")) strayTraffic.push(url);
    else requests.push({ url, headers: request.headers, body });

    if (request.method === "POST" && /^\/v1\/messages(\?|$)/.test(url)) {
      const { messages, tools, model } = JSON.parse(body);
      const blocks = messages.flatMap(({ content }) => content);
      const result = blocks.findLast((block) => block.type === "tool_result");
      sendMessage(response, model, tools?.length ? await nextCall(messages, textOf(result?.content)) : undefined);
    } else if (request.method === "POST" && url === "/v1/responses") {
      const { input } = JSON.parse(body);
      const result = input.findLast((item) => item.type?.endsWith("_call_output"));
      sendResponse(response, await nextCall(input, textOf(result?.output)));
    } else if (request.method === "POST" && url.includes(":streamGenerateContent")) {
      const { contents } = JSON.parse(body);
      const parts = contents.filter(({ role }) => role === "user").flatMap(({ parts }) => parts);
      const result = parts.findLast((part) => part.functionResponse)?.functionResponse.response;
      sendCandidate(response, await nextCall(parts, result?.output ?? result?.error));
    } else {
      response.writeHead(404).end();
    }
  });
  server.on("connect", (request, socket) => {
    strayTraffic.push(request.url ?? "");
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    strayTraffic,
    /** Returns the prompt that starts these steps, and the list that fills with the host's answer to each. */
    script(...steps: Step[]) {
      const prompt = `Play script ${randomUUID()}`;
      const results: string[] = [];
      scripts.set(prompt, { steps, next: 0, results });
      return { prompt, results };
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

function isCall(item: object) {
  return /_call(_output)?$/.test((item as { type?: string }).type ?? "");
}

function textOf(content: string | { text?: string }[] | undefined) {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : content;
}

function sendEvents(response: ServerResponse, events: { type: string; [field: string]: unknown }[]) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

function sendMessage(response: ServerResponse, model: string, call: Call | undefined) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call
    ? { type: "tool_use", id: newId("toolu"), name: call.name, input: {} }
    : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: "The script is over." };
  sendEvents(response, [
    {
      type: "message_start",
      message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ]);
}

function sendCandidate(response: ServerResponse, call: Call | undefined) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "The script is over." };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify({ candidates, usageMetadata: { totalTokenCount: 2 } })}\n\n`);
}

function sendResponse(response: ServerResponse, call: Call | undefined) {
  const id = newId("resp");
  const named = { call_id: newId("call"), name: call?.name, namespace: call?.namespace };
  const item =
    call === undefined
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "The script is over." }] }
      : typeof call.input === "string"
        ? { type: "custom_tool_call", ...named, input: call.input }
        : { type: "function_call", ...named, arguments: JSON.stringify(call.input) };
  sendEvents(response, [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    {
      type: "response.completed",
      response: { id, output: [item], usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    },
  ]);
}
