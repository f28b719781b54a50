// Changing which revision decides.
import type { ReactNode } from "react";
import { useGraph } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { may, useViewer } from "../../api/viewer.ts";
import { Action } from "../../ui/dialog.tsx";
import { Checkbox, TextArea, textIn } from "../../ui/form.tsx";
import { Notice } from "../../ui/layout.tsx";
import { Prose, Text } from "../../ui/text.tsx";
import { TimeLeft } from "../../ui/time.tsx";
import { type Revision, RevisionDiff, RevisionLink, type Status } from "./revision.tsx";

const ACTIVATE = graphql(`mutation ($revision: String!, $replacing: String, $comment: String) {
  activatePolicy(revision: $revision, replacing: $replacing, comment: $comment) { result }
}`);

const ROLL_BACK = graphql(`mutation ($replacing: String, $comment: String) {
  rollbackPolicy(replacing: $replacing, comment: $comment) { result }
}`);

const WITHDRAW = graphql("mutation ($comment: String) { withdrawPolicyProposal(comment: $comment) }");

const BUILT_IN = graphql('{ policyRevision(id: "built-in") { id } }');

type SwitchProps = { status: Status; to: Revision; isRollback?: boolean };

/** It names the revision that it replaces, so it fails if somebody has activated another since the diff was read. */
export function SwitchPolicy({ status, to, isRollback = false }: SwitchProps): ReactNode {
  const viewer = useViewer();
  const { proposal, needsSecondPerson, activation } = status;
  const isBuiltIn = useGraph(BUILT_IN, {}, { enabled: to.builtIn }).data?.policyRevision?.id === to.id;
  if (!may(viewer, "EDIT_POLICY") || (to.active && !isRollback && !isBuiltIn)) return null;
  const confirms = proposal?.revision.id === to.id && proposal.proposedByName !== viewer.name;
  const proposes = needsSecondPerson && !confirms;
  const verb = isRollback ? "Roll back" : "Activate";
  const run = (form: FormData): Promise<unknown> => {
    const common = { replacing: activation.revision.id, comment: textIn(form, "comment") };
    return isRollback
      ? request(ROLL_BACK, common)
      : request(ACTIVATE, { ...common, revision: form.has("follows") ? "built-in" : to.id });
  };
  return (
    <Action
      key={activation.revision.id}
      button={verb}
      look={isRollback ? undefined : "primary"}
      title={`${verb}${isRollback ? " to" : ""} ${to.shortId}`}
      confirm={proposes ? "Propose it" : `${verb} now`}
      run={run}
    >
      <p>
        {proposes ? "Once a second person confirms, it" : "It"} takes the place of{" "}
        <code>{activation.revision.shortId}</code> on every server. This is what changes:
      </p>
      <RevisionDiff from={activation.revision.id} to={to.id} />
      {to.builtIn &&
        !isRollback &&
        !confirms &&
        (isBuiltIn ? (
          <Checkbox name="follows" defaultChecked>
            Follow upgrades and the server's policySettings. Without this, it is pinned as it is now.
          </Checkbox>
        ) : (
          <Notice tone="warn">It will be pinned: no upgrade or change to policySettings will reach it.</Notice>
        ))}
      <TextArea name="comment" label="Comment" />
    </Action>
  );
}

export function Proposal({ status }: { status: Status }): ReactNode {
  const viewer = useViewer();
  const { proposal } = status;
  if (!proposal) return null;
  return (
    <Notice tone="warn" title="A change of policy waits for a second person">
      <Text>{proposal.proposedByName}</Text> proposes <RevisionLink to={proposal.revision} /> (
      <TimeLeft until={proposal.expiresAt} />
      ). {proposal.comment && <Prose>{proposal.comment}</Prose>}
      {may(viewer, "EDIT_POLICY") && (
        <div className="row">
          {proposal.proposedByName !== viewer.name && (
            <SwitchPolicy status={status} to={proposal.revision} isRollback={proposal.rollback} />
          )}
          <Action
            button="Withdraw"
            title="Withdraw the proposal"
            confirm="Withdraw it"
            run={(form) => request(WITHDRAW, { comment: textIn(form, "comment") })}
          >
            <TextArea name="comment" label="Comment" />
          </Action>
        </div>
      )}
    </Notice>
  );
}
