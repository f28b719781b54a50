// A server on stdio whose one tool runs only as a task.
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer(
  { name: "tasks", version: "1.0.0" },
  { capabilities: { tasks: { cancel: {}, requests: { tools: { call: {} } } } }, taskStore: new InMemoryTaskStore() },
);
server.experimental.tasks.registerToolTask(
  "report",
  { inputSchema: {}, execution: { taskSupport: "required" } },
  {
    async createTask(_input, { taskStore }) {
      const task = await taskStore.createTask({});
      await taskStore.storeTaskResult(task.taskId, "completed", { content: [{ type: "text", text: "Reported" }] });
      return { task };
    },
    getTask: (_input, { taskId, taskStore }) => taskStore.getTask(taskId),
    getTaskResult: (_input, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
  },
);
await server.connect(new StdioServerTransport());
