/** What "always" remembers of something that is merely unknown. The policy makes these, and matches them. */
export type Kind = { action: string; pattern: string };

/** Who had a kind remembered: an approver, or a host on the word of the person at its keyboard. */
export type RememberedBy = "APPROVER" | "TERMINAL";

const VERBS: Record<string, string> = {
  "shell.exec": "running",
  "shell.cd": "ordinary development commands in",
  "fs.list": "listing",
  "fs.read": "reading",
  "fs.write": "writing",
  "net.fetch": "fetching",
  "mcp.call": "calling the MCP tool",
};

export const KIND_ACTIONS: string[] = Object.keys(VERBS);

export function isSameKind(one: Kind, other: Kind): boolean {
  return one.action === other.action && one.pattern === other.pattern;
}

/** The words that go before a kind's pattern. */
export function verbOf({ action }: Pick<Kind, "action">): string {
  return VERBS[action] ?? action;
}

export function describeKind(kind: Kind): string {
  return `${verbOf(kind)} \`${kind.pattern}\``;
}
