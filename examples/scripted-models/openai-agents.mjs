// Stands in for a model, so that the example needs no account: it calls the tool, then repeats what the tool said.
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";

const step = modelResponder(({ request }) => {
  const result = [request.input].flat().find((item) => item.type === "function_call_result");
  return result === undefined
    ? [functionCall("refund", { order: "1042", cents: 2500 }, { callId: "call-1" })]
    : [assistantMessage(`The tool said: ${result.output.text}`)];
});

export const model = new ScriptedModel([step, step]);
