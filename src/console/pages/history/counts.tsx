import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";
import type { DecisionFilter } from "../../../client/schema.generated.ts";
import { useGraph } from "../../api/queries.ts";
import { graphql } from "../../api/transport.ts";
import { Card } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { plural, Text } from "../../ui/text.tsx";
import { withParams } from "./filters.tsx";

const COUNTS = graphql(`query ($filter: DecisionFilter, $by: [CountDimension!]!) {
  decisionCounts(filter: $filter, by: $by) { caller person project target count }
}`);

/** Each is also the name of a filter. */
const DIMENSIONS = { caller: "CALLER", person: "PERSON", project: "PROJECT", target: "TARGET" } as const;

type Dimension = keyof typeof DIMENSIONS;

const NAMES = Object.keys(DIMENSIONS) as Dimension[];

const MAX_GROUPS = 20;

/** Counting reads every match, so nothing is counted until it is asked for. */
export function Counts({ filter }: { filter: DecisionFilter }): ReactNode {
  const [search] = useSearchParams();
  const by = NAMES.find((name) => name === search.get("by"));
  return (
    <>
      <nav className="row" aria-label="Count by">
        <span className="muted">Count by</span>
        {NAMES.map((name) => (
          <Link
            key={name}
            className="button"
            href={withParams(search, { by: name === by ? null : name })}
            aria-current={name === by ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      {by && <Groups filter={filter} by={by} />}
    </>
  );
}

function Groups({ filter, by }: { filter: DecisionFilter; by: Dimension }): ReactNode {
  const [search] = useSearchParams();
  const counts = useGraph(COUNTS, { filter, by: [DIMENSIONS[by]] });
  return (
    <Loaded query={counts}>
      {({ decisionCounts: groups }) => (
        <Card title={`Decisions by ${by}`} aside={plural(groups.length, "group")}>
          <div className="piece">
            {groups.slice(0, MAX_GROUPS).map(({ [by]: name, count }) => (
              <div key={name} className="row between">
                {name === null ? (
                  <span className="muted">{by === "target" ? "No target, or erased" : `No ${by}`}</span>
                ) : (
                  <Link href={withParams(search, { [by]: name })}>
                    <Text>{name}</Text>
                  </Link>
                )}
                <b>{count.toLocaleString("en")}</b>
              </div>
            ))}
            {groups.length > MAX_GROUPS && (
              <small>
                These are the {MAX_GROUPS} largest. <code>throughline audit counts --by {by}</code> lists them all.
              </small>
            )}
          </div>
        </Card>
      )}
    </Loaded>
  );
}
