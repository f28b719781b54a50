// Stands in for a model, so that the example needs no account: it calls the tool, then repeats what the tool said.
import { MockLanguageModelV4 } from "ai/test";

const CALL = { type: "tool-call", toolCallId: "call-1", toolName: "refund", input: '{"order":"1042","cents":2500}' };

export const model = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const result = prompt.flatMap(({ content }) => content).find((part) => part.type === "tool-result");
    return {
      content: [result === undefined ? CALL : { type: "text", text: `The tool said: ${result.output.value}` }],
      finishReason: { unified: result === undefined ? "tool-calls" : "stop" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
});
