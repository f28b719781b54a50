import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Summary } from "../../model/summary.ts";
import { Code, plural } from "../ui/text.tsx";

type Summarized = { action: string; summary: Summary | null };

/** An operation in a list, where nothing can be approved. It says how much more its page holds. */
export function OperationLine({ operation, href }: { operation: Summarized; href?: string }): ReactNode {
  const { action, summary } = operation;
  const line = (
    <>
      <span className="action">
        <Code>{action}</Code>
      </span>{" "}
      {summary ? <Code>{summary.text}</Code> : <i className="muted">erased</i>}
      {summary && summary.omitted > 0 && <i className="muted"> and {plural(summary.omitted, "more character")}</i>}
    </>
  );
  return href ? (
    <Link className="row-link" href={href}>
      {line}
    </Link>
  ) : (
    line
  );
}

const TITLES = new Map([
  ["shell.exec", "Run a command"],
  ["fs.read", "Read files"],
  ["fs.write", "Change files"],
  ["fs.delete", "Delete files"],
  ["git.push", "Push to a remote"],
  ["net.fetch", "Fetch from the network"],
  ["net.search", "Search the web"],
  ["agent.spawn", "Start a sub-agent"],
  ["mcp.call", "Call an MCP tool"],
  ["tool.call", "Call a tool"],
]);

export function titleOf(action: string): string {
  return TITLES.get(action) ?? action;
}
