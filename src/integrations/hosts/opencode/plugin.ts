// Throughline's plugin: it puts each tool call to the hook, and stops the call unless the hook ends well.
// `install` copies this file, once compiled, to where opencode loads it. So it may import only what Node provides.
import { spawn } from "node:child_process";

declare const HOOK: { gate: string; observer: string; recorder: string; closer: string; timeoutMs: number };

type Session = { id: string; parentID?: string; agent?: string; title: string; time: { created: number } };
type Part = {
  sessionID: string;
  callID?: string;
  state?: { status: string; error?: string; metadata?: { interrupted?: boolean } };
};
type Call = { tool: string; sessionID: string; callID: string };
type Prompted = { prompt?: string };
type Provider = { key?: string; options?: Record<string, unknown> };
type Client = {
  session: {
    get(request: object): Promise<{ data: Session }>;
    list(request: object): Promise<{ data: Session[] }>;
    messages(request: object): Promise<{ data: { parts: Part[] }[] }>;
  };
  tui: { showToast(request: object): Promise<unknown> };
};
type ModelCall = {
  sessionID: string;
  provider: Provider;
  model: { providerID: string };
  message: { model: { providerID: string } };
};
type Event = { type: string; properties: { sessionID?: string; part?: Part } };

const FORK_SUFFIX = / \(fork #\d+\)$/;

export async function Throughline({ client, directory }: { client: Client; directory: string }): Promise<object> {
  let servers: string[] = [];
  const providers = new Map<string, object>();
  const conversations = new Map<string, Promise<object>>();
  /** By session: ends the hooks that wait for a person, so that no later approval runs a call that was given up. */
  const turns = new Map<string, AbortController>();
  /** The payloads of the calls that were let through, until they have a result. */
  const running = new Map<string, object>();
  /** The prompts that a person's slash commands gave to sub-agents. */
  const typed = new Set<string | undefined>();

  const show = (message: string): void =>
    void client.tui.showToast({ body: { message, variant: "warning", duration: 15_000 } }).catch(() => {});
  const about = (id: string): object => ({ path: { id }, throwOnError: true });

  async function run(command: string, payload: object, signal?: AbortSignal): Promise<void> {
    const child = spawn("/bin/sh", ["-c", `exec ${command}`], { cwd: "/", signal, timeout: HOOK.timeoutMs });
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (text: string) => {
      stdout += text;
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
      if (text.startsWith("Throughline: ")) show(text.trim());
    });
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    const code = await new Promise((resolve) => child.on("close", resolve).on("error", resolve));
    if (code !== 0 || signal?.aborted) {
      const advice = "Nobody has refused it. Tell the user to run `throughline doctor`.";
      const failure = `Throughline blocked this call: its hook failed. ${advice}\n${stderr}`;
      throw new Error((stderr.startsWith("Throughline blocked") ? stderr : failure).trim());
    }
    const { systemMessage, hookSpecificOutput: verdict } = JSON.parse(stdout || "{}");
    if (systemMessage) show(systemMessage);
    if (verdict && verdict.permissionDecision !== "allow") throw new Error(verdict.permissionDecisionReason);
  }

  const observe = (command: string, payload: object): Promise<void> => run(command, payload).catch(() => {});

  /** A fork holds its original's calls, under that one's title. The oldest holder of the last call made it. */
  async function originOf(fork: Session): Promise<string | undefined> {
    if (!FORK_SUFFIX.test(fork.title)) return undefined;
    const callsIn = async ({ id }: Session): Promise<string[]> =>
      (await client.session.messages(about(id))).data.flatMap(({ parts }) =>
        parts.flatMap((part) => part.callID ?? []),
      );
    const last = (await callsIn(fork)).at(-1);
    if (last === undefined) return undefined;
    const query = { search: fork.title.replace(FORK_SUFFIX, "") };
    const { data: alike } = await client.session.list({ query, throwOnError: true });
    for (const other of alike.sort((a, b) => a.time.created - b.time.created)) {
      if ((await callsIn(other)).includes(last)) return other.id === fork.id ? undefined : other.id;
    }
    return undefined;
  }

  async function begin(root: Session): Promise<object> {
    const conversation = { session_id: root.id, cwd: directory };
    await observe(HOOK.observer, { ...conversation, hook_event_name: "SessionStart" });
    return { ...conversation, forked_from: await originOf(root) };
  }

  /** A sub-agent has a session of its own, under its parent's. */
  async function whose(id: string): Promise<object> {
    const { data: session } = await client.session.get(about(id));
    if (session.parentID) return { ...(await whose(session.parentID)), agent_id: id, agent_type: session.agent };
    const conversation = conversations.get(id) ?? begin(session);
    conversations.set(id, conversation);
    conversation.catch(() => conversations.delete(id));
    return conversation;
  }

  async function finish(sessionID: string, callID: string | undefined, result: object): Promise<void> {
    const payload = running.get(`${sessionID} ${callID}`);
    if (running.delete(`${sessionID} ${callID}`)) await observe(HOOK.recorder, { ...payload, ...result });
  }

  return {
    async config({ mcp }: { mcp?: object }): Promise<void> {
      servers = Object.keys(mcp ?? {});
    },

    async dispose(): Promise<void> {
      await Promise.allSettled([...conversations.values()].map(async (each) => observe(HOOK.closer, await each)));
    },

    async "chat.params"({ sessionID, provider, model, message }: ModelCall): Promise<void> {
      // Another provider may be the one that writes the title.
      if (model.providerID !== message.model.providerID) return;
      const { apiKey = provider.key, baseURL, profile, project } = provider.options ?? {};
      providers.set(sessionID, { id: model.providerID, key: apiKey, place: { baseURL, profile, project } });
      await whose(sessionID).catch(() => {});
    },

    async "command.execute.before"(_command: unknown, { parts }: { parts: Prompted[] }): Promise<void> {
      for (const { prompt } of parts) if (prompt) typed.add(prompt);
    },

    async "tool.execute.before"({ tool, sessionID, callID }: Call, { args }: { args?: Prompted }): Promise<void> {
      const turn = turns.get(sessionID) ?? new AbortController();
      turns.set(sessionID, turn);
      const call = { tool_name: tool, tool_input: args, tool_use_id: callID, mcp_servers: servers };
      const payload = { ...(await whose(sessionID)), ...call };
      // The provider's key goes to this hook alone, since a result is saved to disk.
      const provider = providers.get(sessionID);
      await run(
        HOOK.gate,
        { ...payload, provider, hook_event_name: "PreToolUse", is_typed: typed.has(args?.prompt) },
        turn.signal,
      );
      running.set(`${sessionID} ${callID}`, payload);
    },

    "tool.execute.after": ({ sessionID, callID, args }: Call & { args: unknown }, result: unknown): Promise<void> =>
      finish(sessionID, callID, { hook_event_name: "PostToolUse", tool_input: args, tool_response: result }),

    async event({ event: { type, properties } }: { event: Event }): Promise<void> {
      const { sessionID = "", part } = properties;
      if (type === "session.idle") {
        turns.get(sessionID)?.abort();
        turns.delete(sessionID);
      }
      if (type !== "message.part.updated" || part?.state?.status !== "error") return;
      const failure = { error: part.state.error, is_interrupt: part.state.metadata?.interrupted };
      await finish(part.sessionID, part.callID, { hook_event_name: "PostToolUseFailure", ...failure });
    },
  };
}
