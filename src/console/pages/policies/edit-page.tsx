import { type ReactNode, useEffect, useState } from "react";
import { useLocation, useSearchParams } from "wouter";
import type { PolicyDraftInput } from "../../../client/schema.generated.ts";
import { useChange, useGraph } from "../../api/queries.ts";
import { graphql, request } from "../../api/transport.ts";
import { Input, TextArea, textIn } from "../../ui/form.tsx";
import { Card, Notice, Page } from "../../ui/layout.tsx";
import { Listing } from "../../ui/listing.tsx";
import { Failure, Loaded } from "../../ui/states.tsx";
import { Prose, plural } from "../../ui/text.tsx";
import { Drafts, useDraftKey } from "./drafts.tsx";
import { SettingChanges } from "./revision.tsx";
import { TryCall } from "./try-call.tsx";
import { Comparison } from "./try-page.tsx";

const START = graphql("query ($id: String!) { policyRevision(id: $id) { id shortId settingsFile settingsYaml } }");

const CHECK = graphql(`query ($draft: PolicyDraftInput!) {
  checkPolicy(draft: $draft) { problem line warnings changes { setting before after } }
}`);

const PUBLISH = graphql(`mutation ($draft: PolicyDraftInput!, $comment: String) {
  publishPolicy(draft: $draft, comment: $comment) { revision { shortId } }
}`);

const PAUSE_MS = 600;

const EXAMPLE = `# Name only what you add or change. For example:
#
# operations:
#   rules:
#     feature-branches:
#       effect: allow
#       actions: [git.push]
#       targets: ["origin/feature/**"]
`;

export function EditPage(): ReactNode {
  const id = useSearchParams()[0].get("from") ?? "active";
  return (
    <Page
      title="Edit settings"
      back={["Policies", "/policies"]}
      summary="Publishing makes a new revision. No answer changes until it is activated."
    >
      <Loaded query={useGraph(START, { id })}>
        {({ policyRevision: start }) =>
          start ? (
            <Editor key={id} start={start} />
          ) : (
            <Notice tone="bad">There is no such revision to start from.</Notice>
          )
        }
      </Loaded>
    </Page>
  );
}

type Start = { id: string; shortId: string; settingsFile: string; settingsYaml: string };

function Editor({ start: latest }: { start: Start }): ReactNode {
  // The draft stays on the revision that it began from, even if another is activated meanwhile.
  const [start] = useState(latest);
  const [, navigate] = useLocation();
  const saved = useDraftKey(start.shortId);
  const original = /^\s*({})?\s*$/.test(start.settingsFile) ? EXAMPLE : start.settingsFile.replace(/^\ufeff|\r/g, "");
  const [text, setText] = useState(() => localStorage.getItem(saved) ?? original);
  const [settled, setSettled] = useState(text);
  const [decision, setDecision] = useState<string | null>(null);
  useEffect(() => {
    if (text === original) localStorage.removeItem(saved);
    else localStorage.setItem(saved, text);
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text, original, saved]);

  const draft: PolicyDraftInput = { settings: settled, rulesFrom: start.id };
  const query = useGraph(CHECK, { draft });
  const check = text === settled ? query.data?.checkPolicy : undefined;
  const isValid = check?.problem === null;
  const publish = useChange(async (comment: string | null): Promise<void> => {
    const { revision } = (await request(PUBLISH, { draft, comment })).publishPolicy;
    localStorage.removeItem(saved);
    navigate(`/policies/${revision.shortId}`);
  });
  const discard = text !== original && (
    <button type="button" className="link" onClick={() => setText(original)}>
      Discard the changes
    </button>
  );

  return (
    <>
      <Drafts except={start.shortId} />
      <div className="halves">
        <Card title={`Settings, from ${start.shortId}`} aside={discard}>
          <div className="editor">
            <div aria-hidden="true">
              <Listing text={`${text}\n`} language="yaml" faultyLine={check?.line} />
            </div>
            <textarea
              aria-label="Settings, as YAML"
              aria-invalid={Boolean(check?.problem)}
              spellCheck={false}
              autoCapitalize="off"
              value={text}
              onChange={({ target }) => setText(target.value)}
            />
          </div>
          <details>
            <summary>Every setting that there is</summary>
            <Listing text={start.settingsYaml} language="yaml" />
          </details>
        </Card>
        <div className="stack">
          <div role="status">
            {!check && !query.error && <Notice tone="plain">Checking…</Notice>}
            {check?.problem && (
              <Notice tone="bad" title="Not valid">
                <Prose>{check.problem}</Prose>
              </Notice>
            )}
            {check?.warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                <Prose>{warning}</Prose>
              </Notice>
            ))}
            {isValid && (
              <Notice tone="good">
                Valid. {plural(check.changes.length, "setting differs", "settings differ")} from the active revision.
              </Notice>
            )}
          </div>
          <Failure error={query.error} />
          {isValid && check.changes.length > 0 && (
            <Card title="Changes" flush>
              <SettingChanges changes={check.changes} />
            </Card>
          )}
          <form
            className="card card-body"
            onSubmit={(event) => {
              event.preventDefault();
              publish.mutate(textIn(new FormData(event.currentTarget), "comment"));
            }}
          >
            <TextArea name="comment" label="What it is for" />
            <Failure error={publish.error} />
            <button type="submit" className="primary" disabled={!isValid || publish.isPending}>
              Publish
            </button>
          </form>
          <div className="card card-body">
            <Input
              label="Try it on a past decision"
              hint="Paste a decision's id, or its link from the history."
              onChange={({ target }) => setDecision(target.value.trim() || null)}
            />
          </div>
        </div>
      </div>
      {isValid && decision && <Comparison decision={decision} candidate={{ draft }} />}
      <TryCall candidate={{ draft }} />
    </>
  );
}
