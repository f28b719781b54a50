import { type ReactNode, useState } from "react";
import type { PolicyDraftInput } from "../../../client/schema.generated.ts";
import type { JsonObject } from "../../../model/json.ts";
import { now } from "../../api/clock.ts";
import { REASONS, RULINGS } from "../../api/fields.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { Reasons, Rulings } from "../../operation/grounds.tsx";
import { State } from "../../ui/badge.tsx";
import { Input, listIn, TextArea, textIn } from "../../ui/form.tsx";
import { Card } from "../../ui/layout.tsx";
import { Failure, Loaded } from "../../ui/states.tsx";

const EVALUATE = graphql(`query ($input: JSON, $revision: String, $draft: PolicyDraftInput) {
  evaluatePolicy(input: $input, revision: $revision, draft: $draft) {
    outcome ${REASONS} ${RULINGS} parts { action targets understood }
  }
}`);

export type Candidate = { revision: string } | { draft: PolicyDraftInput };

/** With the names that a case file assumes. */
const SESSION = { project: "shop", agent: "dev", role: "developer", workspace: "/srv/shop" };

/** The call stays out of the address, since a command may hold a secret. */
export function TryCall({ candidate }: { candidate: Candidate }): ReactNode {
  const [call, setCall] = useState<JsonObject | Error | null>(null);
  return (
    <Card title="A new operation">
      <form
        className="stack tight"
        onSubmit={(event) => {
          event.preventDefault();
          setCall(callIn(new FormData(event.currentTarget)));
        }}
      >
        <TextArea name="command" label="Shell command" placeholder="git push origin main" spellCheck={false} />
        <details>
          <summary>Another kind of operation, or another session</summary>
          <div className="stack tight">
            <Input name="action" label="Action" hint="Such as fs.write, in place of a command." />
            <TextArea name="targets" label="Targets" hint="One a line." spellCheck={false} />
            <TextArea name="params" label="Parameters" hint="As JSON." spellCheck={false} />
            <div className="pair">
              {Object.entries(SESSION).map(([name, usual]) => (
                <Input key={name} name={name} label={`The session's ${name}`} placeholder={usual} />
              ))}
            </div>
          </div>
        </details>
        <div>
          <button type="submit">Try the operation</button>
        </div>
      </form>
      {call instanceof Error ? <Failure error={call} /> : call && <Answer input={call} candidate={candidate} />}
    </Card>
  );
}

function callIn(form: FormData): JsonObject | Error {
  const given = (names: string[]): JsonObject =>
    Object.fromEntries(names.flatMap((name) => (textIn(form, name) === null ? [] : [[name, textIn(form, name)]])));
  const [targets, params] = [listIn(form, "targets", "\n"), textIn(form, "params")];
  const call = { ...given(["command", "action"]), session: given(Object.keys(SESSION)), at: new Date(now()).toJSON() };
  try {
    return { ...call, ...(targets && { targets }), ...(params && { params: JSON.parse(params) }) };
  } catch (error) {
    return new Error(`The parameters are not JSON: ${(error as Error).message}`);
  }
}

function Answer({ input, candidate }: { input: JsonObject; candidate: Candidate }): ReactNode {
  return (
    <Loaded query={useGraph(EVALUATE, { ...candidate, input })}>
      {({ evaluatePolicy: { outcome, reasons, rulings, parts } }) => (
        <div className="stack tight" role="status">
          <div>
            <State of={outcome} />
          </div>
          <Reasons reasons={reasons} />
          <Rulings rulings={rulings} parts={parts} />
          <p className="muted small">
            As a session's first call: with no account, approval, grant, freeze or count, and no file read.
          </p>
        </div>
      )}
    </Loaded>
  );
}
