import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { describeRefusal } from "../../../model/feedback.ts";
import type { Json } from "../../../model/json.ts";
import { HIDDEN_CHANGES } from "../../../model/redaction-marker.ts";
import { AccountName } from "../../operation/who.tsx";
import { STATES } from "../../ui/badge.tsx";
import { Data } from "../../ui/data.tsx";
import { Notice } from "../../ui/layout.tsx";
import { Diff } from "../../ui/listing.tsx";
import { Table } from "../../ui/table.tsx";
import { Bold, Code, Prose, Text } from "../../ui/text.tsx";
import { Ago } from "../../ui/time.tsx";
import type { Asked, Standing } from "./request.ts";

type Change = Asked["changes"][number];

const OPERATION_FIELDS: string[] = ["action", "targets", "params", "snapshot"];

/** The things that changed, such as "account" for `account.id`. */
export function changedThings(changes: { field: string }[]): string[] {
  return [...new Set(changes.map(({ field }) => field.split(".")[0] as string))];
}

/** What differs from the agent's earlier work, where no request that this one replaces says so. */
export function UnlinkedChanges({ asked }: { asked: Asked }): ReactNode {
  const { accountChangedFrom: earlier, secretChangedFrom, replaces, changes, requestedIn } = asked;
  const name = ({ account }: Asked["requestedIn"]["principal"]): ReactNode =>
    account ? <AccountName account={account} /> : "no account";
  return (
    <>
      {earlier && !changedThings(changes).includes("account") && (
        <Notice tone="warn" title="The account has changed">
          This work was under {name(earlier.principal)}. This request is under {name(requestedIn.principal)}.
        </Notice>
      )}
      {secretChangedFrom && secretChangedFrom.id !== replaces?.id && (
        <Notice tone="warn" title="A secret has changed">
          It reads the same as <Link href={`/approvals/${secretChangedFrom.id}`}>the request before it</Link>, but a
          value that is replaced by a marker here is different.
        </Notice>
      )}
    </>
  );
}

/** Leads a request that corrects or replaces another. */
export function Changes({ asked, standing }: { asked: Asked; standing: Standing }): ReactNode {
  const { replaces, corrects, changes } = asked;
  const status = standing.replaces && STATES[standing.replaces.status][0].toLowerCase();
  const isOne = corrects?.request.id === replaces?.id;
  return (
    <>
      {corrects && !isOne && (
        <Comparison
          label="What was corrected"
          asked={asked}
          earlier={corrects.request}
          changes={corrects.changes}
          said={corrects.feedback}
        >
          This follows <Link href={`/approvals/${corrects.request.id}`}>an earlier request like it</Link>.
        </Comparison>
      )}
      {replaces && (
        <Comparison
          label="What changed"
          asked={asked}
          earlier={replaces}
          changes={changes}
          said={(isOne && corrects?.feedback) || []}
        >
          This replaces <Link href={`/approvals/${replaces.id}`}>an earlier request</Link> ({status}), which does not
          cover it.
        </Comparison>
      )}
    </>
  );
}

type Compared = { asked: Asked; earlier: NonNullable<Asked["replaces"]>; changes: Change[] };

function Comparison({
  label,
  said,
  children,
  ...compared
}: Compared & { label: string; said: Standing["feedback"]; children: ReactNode }): ReactNode {
  const { changes } = compared;
  const rows = changes.filter((change) => !isOfLines(change));
  return (
    <section
      className={changes.length + said.length > 0 ? "card changes warn" : "card changes info"}
      aria-label={label}
    >
      <header>
        <ArrowRightLeft />
        <div>
          <h2>{headline(compared)}</h2>
          <p>{children}</p>
        </div>
      </header>
      {said.length > 0 && (
        <div className="card-body">
          <Refusals said={said} />
        </div>
      )}
      {rows.length > 0 && (
        <Table
          label="Changed fields"
          rows={rows.map((change, position) => ({ ...change, id: `${position}` }))}
          columns={[
            { name: "Field", cell: ({ field }) => <Code>{field}</Code> },
            { name: "Before", cell: ({ before }) => <Value value={before} /> },
            {
              name: "Now",
              cell: ({ after, hidden }) => (hidden ? <b>{HIDDEN_CHANGES[hidden]}</b> : <Value value={after} />),
            },
          ]}
        />
      )}
      {changes.filter(isOfLines).map(({ field, before, after }, position) => (
        <div key={position} className="card-body piece">
          <Code>{field}</Code>
          <Diff before={before} after={after} context={2} />
        </div>
      ))}
    </section>
  );
}

export function Refusals({ said }: { said: Standing["feedback"] }): ReactNode {
  return (
    <ul className="items" aria-label="What was said">
      {said.map(({ kind, name, at, comment }) => (
        <li key={`${kind} ${at}`}>
          <span>
            <Bold>{name}</Bold> {describeRefusal(kind)}{" "}
            <span className="muted">
              <Ago at={at} />
            </span>
          </span>
          {comment && (
            <blockquote>
              <Prose>{comment}</Prose>
            </blockquote>
          )}
        </li>
      ))}
    </ul>
  );
}

/** One changed line of a long plan or goal would be lost in two copies of it. */
function isOfLines(change: Change): change is Change & { before: string; after: string } {
  const { before, after, hidden } = change;
  if (hidden) return false;
  return typeof before === "string" && typeof after === "string" && `${before.trim()}${after.trim()}`.includes("\n");
}

function headline({ asked: { requestedIn, operation }, earlier, changes }: Compared): ReactNode {
  const things = changedThings(changes);
  const inOperation = things.filter((thing) => OPERATION_FIELDS.includes(thing));
  const others = things.filter((thing) => ![...OPERATION_FIELDS, "conversation", "account"].includes(thing));
  // Only digests can say that an operation is the same: two redacted or erased ones may look alike and differ.
  const isSame = operation.digest === earlier.operation.digest;
  const clauses = [
    things.includes("conversation") ? "Another conversation" : "Same conversation",
    isSame ? "same operation" : `different ${inOperation.join(" and ") || "operation"}`,
    ...others.map((thing) => `different ${thing}`),
  ];
  const [before, after] = [earlier.requestedIn.principal.account, requestedIn.principal.account];
  if (!things.includes("account")) return `${clauses.join(", ")}, same ${after ? "account" : "caller"}`;
  const differing = (["provider", "organization", "assurance", "issuer"] as const).filter(
    (field) => before && after && before[field] !== after[field] && (field === "provider" || before.id === after.id),
  );
  const name = (account: typeof before): ReactNode => {
    const details = differing.map((field) => account?.[field] ?? `no ${field}`).join(", ");
    return <Text>{account ? `${account.id}${details && ` (${details})`}` : "no account"}</Text>;
  };
  return (
    <>
      {clauses.join(", ")}, account <span className="was">{name(before)}</span> →{" "}
      <span className="is">{name(after)}</span>
    </>
  );
}

function Value({ value }: { value: Json }): ReactNode {
  return value === null ? <span className="muted">none</span> : <Data value={value} />;
}
