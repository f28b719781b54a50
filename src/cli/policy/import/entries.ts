// One entry of Claude Code's `permissions`, as a selector. An allow never comes out wider than what it names.
import { redact } from "../../../redact/redact.ts";
import type { Carried, Effect } from "./carried.ts";
import { carryCommand } from "./commands.ts";

/** The entry becomes its rule's name. */
const MAX_LENGTH = 500;

const READS = ["fs.read"];
const WRITES = ["fs.write", "fs.delete"];

/** `root` is where a path with one leading slash starts: "" for the workspace, or a path with a slash at its end. */
export function carryEntry(effect: Effect, entry: string, root: string): Carried {
  const [, tool, specifier] = /^([\w*-]+)(?:\((.+)\))?$/s.exec(entry) ?? [];
  if (tool === undefined) return { reason: "it is not of the form Tool or Tool(specifier)" };
  if (entry.length > MAX_LENGTH || /\p{Cc}/u.test(entry)) return { reason: "it is too long, or has several lines" };
  if (redact(entry).secrets.length > 0) return { reason: "it holds a secret, and a policy is kept for good" };

  if (tool === "Bash") return carryCommand(effect, specifier);
  if (/^(?:Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep|LS)$/.test(tool))
    return carryPath(effect, tool, /^\**$/.test(specifier ?? "") ? undefined : specifier, root);
  if (tool === "WebFetch") return carryDomain(specifier);
  if (tool === "Agent" || tool === "Task") {
    if (effect === "allow") return { reason: "sub-agents are allowed already" };
    return { selector: { actions: ["agent.spawn"], ...(specifier && { targets: [specifier] }) } };
  }
  if (specifier !== undefined && specifier !== "*")
    return { reason: `the gate does not read the specifier of ${tool}` };
  if (tool === "WebSearch") return { selector: { actions: ["net.search"] } };

  const [, server, name = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(tool) ?? [];
  if (effect === "allow" && (server ?? tool).includes("*")) return { reason: "an allow must name its tool or server" };
  if (server !== undefined) return { selector: { actions: ["mcp.call"], targets: [`${server}/${name}`] } };
  return { selector: tool === "*" ? {} : { actions: ["tool.call", "agent.note"], targets: [tool] } };
}

function carryDomain(specifier: string = "domain:*"): Carried {
  const host = /^domain:([\w*.-]+)$/.exec(specifier.trim())?.[1]?.toLowerCase().replace(/\*+/g, "*");
  if (host === undefined) return { reason: "it is not of the form WebFetch(domain:HOST)" };
  if (host === "*") return { selector: { actions: ["net.fetch"] } };
  return { selector: { actions: ["net.fetch"], targets: [`http*://${host}/**`, `http*://${host}:*/**`] } };
}

function carryPath(effect: Effect, tool: string, path: string | undefined, root: string): Carried {
  const isSearch = /^(?:Glob|Grep|LS)$/.test(tool);
  const actions = isSearch || tool === "Read" ? READS : WRITES;
  const targets = path === undefined ? undefined : pathPatterns(path, root);
  if (effect === "allow" && !/^[/~]/.test(targets?.[0] ?? ""))
    return { reason: "the workspace is open already, and a place outside it must be named" };
  if (targets === undefined) {
    return isSearch ? { reason: "a search is a read like any other here" } : { selector: { actions } };
  }
  if (/^!|[?[{\\]/.test(path ?? "")) return { reason: "only * and ** are wildcards here. Write each name out" };
  const isHeeded = tool === "Read" || tool === "Edit";
  if (effect === "allow") {
    if (!isHeeded) return { reason: "Claude Code heeds a path only in Read and Edit, so this allowed nothing" };
    return { selector: { actions: actions.slice(0, 1), targets } };
  }
  const note = actions === READS ? "a search of a directory that could hold such a file asks" : undefined;
  return { selector: { actions, targets }, note };
}

/** As in .gitignore, a name with no slash is at any depth, and a directory takes in all below it. */
function pathPatterns(path: string, root: string): string[] {
  const whole = `${path.replace(/\/(?:\*\*)?$/, "")}/**`;
  if (whole.startsWith("//")) return [whole.slice(1)];
  if (whole.startsWith("~/")) return [whole];
  if (whole.startsWith("/")) return [root + whole.slice(1)];
  const relative = whole.replace(/^\.\//, "");
  if (relative.startsWith("**/")) return [relative, relative.slice(3)];
  return path.replace(/\/$/, "").includes("/") ? [relative] : [relative, `**/${relative}`];
}
