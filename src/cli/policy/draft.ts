// Drafts a rule for an MCP server's tools. What the server says of them shapes the draft, which a person then owns.
import { join } from "node:path";
import type { Tool } from "@modelcontextprotocol/client";
import { parseDocument } from "yaml";
import { conflict } from "../../model/errors.ts";
import { badInput, DEFAULT_LIMITS } from "../../model/limits.ts";
import { visible } from "../../model/visible.ts";
import { readProject, SETTINGS_FILE } from "../../policy/authoring/read.ts";
import { readInput } from "../../policy/example.ts";
import { builtInModule } from "../../policy/runtime/built-in.ts";
import { evaluate } from "../../policy/runtime/evaluate.ts";
import { loadPolicy, type Policy } from "../../policy/runtime/policy.ts";
import { resolveSettings } from "../../policy/settings.ts";
import { namedUpstream, type ServerOptions } from "../agent/server-options.ts";
import { shorten } from "../terminal/layout.ts";
import { type JsonOptions, note, print, printJson, safeJson } from "../terminal/print.ts";
import { addTo } from "./import/import.ts";
import { counted } from "./words.ts";

/** `asks` is why the tool is left out of the rule. */
type Drafted = { name: string; description: string; asks: string | null };

const MAX_DESCRIPTION_WIDTH = 100;

/** What the specification advises. A star would make the name a pattern. */
const PLAIN_NAME = /^[\w./-]{1,128}$/;

export async function draft(words: string[], options: ServerOptions & JsonOptions & { into?: string }): Promise<void> {
  const { into, json } = options;
  const { name: server } = await namedUpstream(words, options);
  if (server.includes("*")) throw badInput('Give the server a --name with no "*", which a rule takes for a pattern.');
  const rule = `${server}-reads`;
  if (into !== undefined && rule in readProject(into).settings.operations.rules) {
    throw conflict(`${join(into, SETTINGS_FILE)} has the rule ${rule} already. Leave out --into, and compare the two.`);
  }
  const { listTools } = await import("../../integrations/mcp/list-tools.ts");
  const tools = await sorted(await listTools(() => namedUpstream(words, options)));
  const allowed = tools.filter(({ asks }) => asks === null).length;
  const lines = ruleLines(server, tools);
  const isAdded = into !== undefined && allowed > 0;
  if (isAdded) addTo(into, { rules: { [rule]: parseDocument(lines.join("\n")).contents as object }, outside: {} });

  if (json) printJson({ server, rule, tools });
  else if (!isAdded) {
    const settings = ["operations:", "  rules:", `    ${safeJson(rule)}:`, ...lines.map((line) => `      ${line}`)];
    // A rule must have a target.
    print(allowed > 0 ? settings : settings.map((line) => `# ${line}`));
  }
  const where = isAdded ? ` in ${join(into, SETTINGS_FILE)}` : "";
  note(`The draft${where} allows ${allowed} of ${counted(tools.length, "tool")}. Review it before you publish it.`);
}

async function sorted(tools: Tool[]): Promise<Drafted[]> {
  const policy = loadPolicy({ module: builtInModule(), settings: resolveSettings() }, DEFAULT_LIMITS);
  const drafted: Drafted[] = [];
  try {
    for (const tool of tools) {
      const description = (tool.description ?? tool.title ?? "").trim().replace(/\s+/g, " ");
      drafted.push({ name: tool.name, description, asks: await whyItAsks(tool, policy) });
    }
  } finally {
    await policy.stop();
  }
  return drafted.sort((one, other) => Number(one.asks !== null) - Number(other.asks !== null));
}

async function whyItAsks({ name, annotations = {} }: Tool, policy: Policy): Promise<string | null> {
  if (!PLAIN_NAME.test(name)) return "its name has odd characters";
  if (annotations.readOnlyHint === undefined) return "it does not say whether it only reads";
  if (!annotations.readOnlyHint || annotations.destructiveHint) return "it says that it changes something";
  if (annotations.openWorldHint) return "it says that it reaches other systems, so its arguments may leave";
  // The policy offers "always" only for a tool whose name tells of no consequence.
  const { verdict } = await evaluate(policy, readInput({ action: "mcp.call", targets: [`server/${name}`] }, name));
  const isHarmless = verdict.step.kind === "request" && (verdict.step.remembers?.length ?? 0) > 0;
  return isHarmless ? null : "it says that it only reads, but its name tells of a change or a secret";
}

/** A tool that asks is a comment, and no `ask` rule, which would hold against any allow that the team has written. */
function ruleLines(server: string, tools: Drafted[]): string[] {
  return [
    "# Allowed with any arguments, on the server's own word that they only read. Take out those that you doubt.",
    "effect: allow",
    "actions: [mcp.call]",
    "targets:",
    ...tools.flatMap(({ name, description, asks }) => {
      const said = description && ` # ${visible(shorten(description, MAX_DESCRIPTION_WIDTH))}`;
      const target = safeJson(`${server}/${name}`);
      if (asks === null) return `  - ${target}${said}`;
      return PLAIN_NAME.test(name) ? [`  # Asks: ${asks}.`, `  # - ${target}${said}`] : `  # Asks: ${asks}: ${target}`;
    }),
  ];
}
