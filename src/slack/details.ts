// What an approver must see before answering, as titled passages of text.

import { stringify } from "yaml";
import { describeRefusal } from "../model/feedback.ts";
import type { Json } from "../model/json.ts";
import { describeKind } from "../model/kind.ts";
import { nameOf } from "../model/person.ts";
import { HIDDEN_CHANGES } from "../model/redaction-marker.ts";
import { visible } from "../model/visible.ts";
import type { RequestView } from "./request.ts";

export type Passage = { title: string; text: string };

/** Slack refuses a message whose blocks hold much more, by a limit that it does not publish. */
const MAX_DETAILS_LENGTH = 8_000;

/** All of them, or else null: a part of an operation could mislead. */
export function detailsOf(view: RequestView): Passage[] | null {
  const { asked, session, changes, corrects, accountChangedFrom, earlierRuns, remembers } = view;
  if (!asked) return null;
  const { action, targets, params, snapshot } = asked.input.operation;
  const { project, agent, role, task, principal, contract, delegation } = session;
  const isSwitchUntold = accountChangedFrom && !changes?.some(({ field }) => field.startsWith("account"));
  const reasons = [
    ...asked.verdict.rulings.filter(({ effect }) => effect === "ask"),
    // This reason's message is written for the agent. The rules that ask say the same to a person.
    ...asked.verdict.reasons.filter(({ code }) => code !== "APPROVAL_REQUIRED"),
  ];
  const passages = Object.entries({
    "The account has changed": isSwitchUntold
      ? ({ was: accountOf(accountChangedFrom), now: accountOf(session) } as Json)
      : null,
    "What was said after an earlier request like it": corrects?.said.map(({ kind, name, comment }) =>
      given({ who: name, what: describeRefusal(kind), saying: comment }),
    ),
    "What changed since that request": corrects && differences(corrects.changes),
    "What changed since the last request": differences(changes),
    "This work has been allowed before": earlierRuns > 0 ? { times: earlierRuns } : null,
    [asked.redacted ? "Operation, with secrets replaced. An approval covers the real values" : "Operation"]: given({
      ...{ action, targets: targets.length > 0 ? targets : null, params, snapshot },
    }),
    "Asked by": given({
      ...{ who: nameOf(principal), project, agent, role, task, workspace: contract.workspace },
      account: accountOf(session),
      "sub-agent of": delegation.at(-1)?.agent ?? null,
    }),
    "Why it needs a person": reasons.length > 0 ? [...new Set(reasons.map(({ message }) => message))] : null,
    "The agent's own words, unchecked": asked.justification,
    "Always also allows this, for every agent and task in the project":
      remembers.length > 0 ? remembers.map(describeKind) : null,
  }).flatMap(([title, value]) => (value == null ? [] : [{ title, text: textOf(value) }]));
  return passages.reduce((sum, { text }) => sum + text.length, 0) <= MAX_DETAILS_LENGTH ? passages : null;
}

function differences(changes: RequestView["changes"]): Json {
  if (changes === null) return null;
  if (changes.length === 0) return "Nothing. It is the same request.";
  return changes.map(({ field, before, after, hidden }) => ({
    field,
    was: before,
    now: hidden ? HIDDEN_CHANGES[hidden] : after,
  }));
}

function accountOf({ principal: { account } }: RequestView["session"]): string | null {
  return account && `${account.provider} ${account.id} (${account.assurance})`;
}

function given(fields: Record<string, Json>): Json {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

/** YAML tells 4200 from "4200", and indents a script so that none of its lines can pass for a field. */
function textOf(value: Json): string {
  const yaml = stringify(value, { lineWidth: 0, blockQuote: "literal", aliasDuplicateObjects: false });
  return yaml.replace(/\n$/, "").split("\n").map(visible).join("\n");
}
