import type { ReactNode } from "react";
import { Link } from "wouter";
import { isJsonObject } from "../../model/json.ts";
import type { Operation } from "../api/fields.ts";
import { Code, plural } from "../ui/text.tsx";

type Summary = Pick<Operation, "action" | "targets" | "params" | "erased">;

const MAX_CHARACTERS = 160;

/** An operation in a list, where nothing can be approved. It says how much more its page holds. */
export function OperationLine({ operation, href }: { operation: Summary; href?: string }): ReactNode {
  const gist = gistOf(operation);
  const shown = gist.slice(0, MAX_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
  const line = (
    <>
      <span className="action">
        <Code>{operation.action}</Code>
      </span>{" "}
      {operation.erased ? <i className="muted">erased</i> : <Code>{shown}</Code>}
      {shown !== gist && <i className="muted"> and {plural(gist.length - shown.length, "more character")}</i>}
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

function gistOf({ action, targets, params }: Summary): string {
  if (action === "shell.exec" && isJsonObject(params) && typeof params.command === "string") return params.command;
  return targets.length > 0 || params === null ? targets.join(", ") : JSON.stringify(params);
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
