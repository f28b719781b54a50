import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { holdsMarker } from "../../../model/redaction-marker.ts";
import { useNow } from "../../api/clock.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { useViewer } from "../../api/viewer.ts";
import { Action } from "../../ui/dialog.tsx";
import { Input, lifetimesUpTo, listIn, Select, TextArea, textIn } from "../../ui/form.tsx";
import { Notice } from "../../ui/layout.tsx";
import { hasHidden, plural, Text } from "../../ui/text.tsx";
import { type Asked, approversOf, type Standing } from "./request.ts";

const REVOKE = graphql("mutation ($id: ID!, $comment: String) { revokeApproval(id: $id, comment: $comment) { id } }");

const GRANT = graphql("mutation ($input: CreateStandingGrantInput!) { createStandingGrant(input: $input) { id } }");

const IN_FORCE = graphql(`query ($project: String, $task: String) {
  standingGrants(filter: { project: $project, task: $task, active: true, remembered: false }, first: 100) {
    nodes { id expiresAt }
  }
}`);

const REWORK = graphql(`mutation ($project: String!, $task: String!, $reason: String!) {
  reworkTask(project: $project, task: $task, reason: $reason) { id }
}`);

type Props = { asked: Asked; standing: Standing };

/** What an approver does less often than vote. */
export function OtherActions({ asked, standing }: Props): ReactNode {
  const { name, agents, roles } = useViewer();
  const { status, votes } = standing;
  const [given, setGiven] = useState<string | null>(null);
  const { project, task } = asked.requestedIn;
  return (
    <>
      {given && <Given key={given} id={given} project={project} task={task} />}
      <div className="row other-actions">
        {(status === "APPROVED" || (status === "PENDING" && approversOf(votes).includes(name))) && (
          <Action
            button="Revoke"
            look="small"
            title="Revoke this approval"
            confirm="Revoke"
            isDangerous
            run={(form) => request(REVOKE, { id: asked.id, comment: textIn(form, "comment") })}
          >
            <p>The agent can no longer use it. What has already run is not undone.</p>
            <TextArea name="comment" label="Comment" hint="The agent is told this." />
          </Action>
        )}
        {!["REJECTED", "REVOKED", "STALE"].includes(status) && (
          <StandingGrant asked={asked} standing={standing} onGranted={setGiven} />
        )}
        {agents === null && roles === null && (
          <Action
            button="Send the task back"
            look="small"
            title="Send the task back"
            confirm="Send back"
            isDangerous
            run={(form) => request(REWORK, { project, task, reason: textIn(form, "reason") ?? "" })}
          >
            <p>
              Every request, unused approval, rejection and standing grant of <Text>{task}</Text> in{" "}
              <Text>{project}</Text> ends. Its agents must ask again.
            </p>
            <TextArea name="reason" label="Reason" hint="The agents are told this." required />
          </Action>
        )}
      </div>
    </>
  );
}

function Given({ id, project, task }: Record<"id" | "project" | "task", string>): ReactNode {
  const { data, isFetchedAfterMount } = useGraph(IN_FORCE, { project, task }, { live: true });
  const now = useNow(1_000);
  if (!data || !isFetchedAfterMount) return null;
  const isInForce = data.standingGrants.nodes.some((grant) => grant.id === id && Date.parse(grant.expiresAt) > now);
  return (
    <Notice tone={isInForce ? "good" : "plain"} role="status">
      The <Link href={isInForce ? "/grants" : "/grants?ended"}>standing grant</Link>{" "}
      {isInForce ? "is in force. It does not decide this request." : "has ended."}
    </Notice>
  );
}

function StandingGrant({ asked, standing: { terms }, onGranted }: Props & { onGranted(id: string): void }): ReactNode {
  const { requestedIn: session, repeats } = asked;
  if (!repeats || terms.standingSeconds === 0) return null;
  const { action, targets } = repeats;
  // An agent's target becomes a pattern only if it means just itself: one with a wildcard would widen the grant.
  const patterns = targets.filter((target) => !/[*\n]/.test(target) && !hasHidden(target) && !holdsMarker(target));
  const run = async (form: FormData): Promise<void> => {
    const input = {
      sessionId: session.id,
      action: textIn(form, "action") ?? "",
      targets: listIn(form, "targets", "\n") ?? [],
      validForSeconds: Number(form.get("seconds")),
      comment: textIn(form, "comment"),
    };
    onGranted((await request(GRANT, { input })).createStandingGrant.id);
  };
  return (
    <Action button="Allow repeats" look="small" title="Give a standing grant" confirm="Give the grant" run={run}>
      <p>
        <Text>{session.agent}</Text> may repeat this action on matching targets without asking, for the task{" "}
        <Text>{session.task}</Text> and under this account only.
      </p>
      <Notice tone="warn">
        Only the action and its targets are matched. Any arguments, content or commit will be allowed.
      </Notice>
      {targets.length === 0 && <Notice tone="plain">It names no target, so only the pattern ** covers it.</Notice>}
      {patterns.length < targets.length && (
        <Notice tone="plain">
          {plural(targets.length - patterns.length, "target")} could not be copied as a pattern. The grant covers this
          request only if you add one that matches.
        </Notice>
      )}
      <Input name="action" label="Action" defaultValue={hasHidden(action) ? "" : action} required />
      <TextArea
        name="targets"
        label="Targets"
        hint="One pattern a line. * stays within a / segment, and ** crosses them."
        rows={patterns.length + 1}
        defaultValue={patterns.join("\n")}
        required
      />
      <Select
        name="seconds"
        label="Lasts"
        options={lifetimesUpTo(terms.standingSeconds)}
        defaultValue={Math.min(3_600, terms.standingSeconds)}
      />
      <TextArea name="comment" label="Comment" required={terms.comment} />
    </Action>
  );
}
