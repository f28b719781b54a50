// What the work has done before, and what is left of its budgets.
import type { ReactNode } from "react";
import { OPERATION_SUMMARY } from "../api/fields.ts";
import { useGraph } from "../api/queries.ts";
import { graphql, type ResultOf, request } from "../api/transport.ts";
import { may, useViewer } from "../api/viewer.ts";
import { Action } from "../ui/dialog.tsx";
import { TextArea, textIn } from "../ui/form.tsx";
import { Card } from "../ui/layout.tsx";
import { Code, Text } from "../ui/text.tsx";
import { Ago } from "../ui/time.tsx";
import { OperationLine } from "./operation-line.tsx";

export const MARK = `id name decisionId setAt clearedAt clearedBy ${OPERATION_SUMMARY}` as const;

export const BUDGETS = "budgets { name scope limit used amount left }";

const CARRIED = graphql(`query ($id: ID!) { approval(id: $id) { marks { ${MARK} } ${BUDGETS} } }`);

const CLEAR = graphql("mutation ($id: ID!, $comment: String) { clearMark(id: $id, comment: $comment) { id } }");

type Carried = NonNullable<ResultOf<typeof CARRIED>["approval"]>;

type Mark = Carried["marks"][number];

const SCOPES = { TASK: "this task", PRINCIPAL: "this principal", PROJECT: "this project", VALUE: "this value" };

export function MarksAndBudgetsOf({ approval }: { approval: string }): ReactNode {
  const carried = useGraph(CARRIED, { id: approval }).data?.approval;
  return carried && <MarksAndBudgets {...carried} />;
}

export function MarksAndBudgets({ marks, budgets }: Carried): ReactNode {
  return (
    <>
      {marks.length > 0 && (
        <Card title="What this work did before">
          <ul className="items">
            {marks.map((mark) => (
              <li key={mark.id}>
                <div className="row between">
                  <span>
                    Marked{" "}
                    <b>
                      <Code>{mark.name}</Code>
                    </b>{" "}
                    <Ago at={mark.setAt} />
                  </span>
                  <Clearing mark={mark} />
                </div>
                <div>
                  <CallThatSet mark={mark} />
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
      {budgets.length > 0 && (
        <Card title="Budgets">
          <ul className="items">
            {budgets.map(({ name, scope, limit, used, amount, left }) => (
              <li key={`${name} ${scope}`}>
                <div>
                  <b>
                    <Code>{name}</Code>
                  </b>{" "}
                  has <b>{left}</b> of {limit} left for {SCOPES[scope]}
                </div>
                <div className="muted">
                  {used} was used before this call,{" "}
                  {amount === null ? "whose amount is unreadable" : `which takes ${amount}`}.
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

export function CallThatSet({ mark: { operation } }: { mark: Mark }): ReactNode {
  return operation ? <OperationLine operation={operation} /> : <i className="muted">A call that you may not read</i>;
}

export function Clearing({ mark: { id, name, clearedBy } }: { mark: Mark }): ReactNode {
  const mayClear = may(useViewer(), "APPROVE");
  if (clearedBy !== null) {
    return (
      <span className="muted">
        Cleared by <Text>{clearedBy}</Text>
      </span>
    );
  }
  return (
    mayClear && (
      <Action
        button="Clear"
        look="small"
        title="Clear this mark"
        confirm="Clear the mark"
        isDangerous
        run={(form) => request(CLEAR, { id, comment: textIn(form, "comment") })}
      >
        <p>
          The rules that wait on <Code>{name}</Code> stop applying to this conversation, though the agent still knows
          all that it has read.
        </p>
        <TextArea name="comment" label="Comment" />
      </Action>
    )
  );
}
